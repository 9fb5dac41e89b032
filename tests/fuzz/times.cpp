#include "engine/format/values.h"
#include "tests/fuzz/fuzzing.h"

void tidemark::fuzz::tryInput(std::string_view input) {
  static const std::vector<ValueFormat> formats = [] {
    std::vector<ValueFormat> all;
    FieldSettings fields{.timeZone = TimeZone::named("America/New_York").value()};
    for (const DateOrder order : {DateOrder::Unknown, DateOrder::DayFirst, DateOrder::MonthFirst}) {
      all.emplace_back(fields, Conventions{order});
    }
    for (const char* format : {"s", "ns", "excel", "%d/%m/%Y %H:%M", "%Y%m%d%H%M%S", "%F %T %Z"}) {
      fields.timeFormat = format;
      all.emplace_back(fields, Conventions());
    }
    return all;
  }();
  for (const ValueFormat& format : formats) {
    const std::optional<Time> time = format.eventTime(input);
    require(time ? parseIso(formatIso(*time)) == time : !format.timeFault(input).empty());
  }
  // What is read without knowing the order of day and month is read the same with the day first.
  const std::optional<Time> unordered = formats[0].eventTime(input);
  require(!unordered || formats[1].eventTime(input) == unordered);
}
