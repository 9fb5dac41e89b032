#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "engine/model/decimal.h"
#include "engine/model/dialect.h"
#include "engine/model/pipeline.h"
#include "engine/model/time_text.h"

namespace tidemark {

// Reads times and amounts as a pipeline says that they are written, or else as their file showed.
// One thread at a time may use it.
class ValueFormat {
 public:
  ValueFormat(const FieldSettings& fields, const Conventions& found);

  [[nodiscard]] std::optional<Time> eventTime(std::string_view text) const {
    return ifRead(readTime(text, usualEvents_, false));
  }
  // Often added by another system than the event time, so it need not follow fields.time_format.
  [[nodiscard]] std::optional<Time> arrivalTime(std::string_view text) const {
    return ifRead(readTime(text, usualArrivals_, true));
  }
  // An amount in a cell or a string. A JSON number has one spelling only.
  [[nodiscard]] std::optional<Decimal> amount(std::string_view text) const;

  // Why a text was not read, to follow the name of its field.
  [[nodiscard]] std::string_view timeFault(std::string_view text) const;
  [[nodiscard]] std::string_view amountFault(std::string_view text) const;

  [[nodiscard]] bool readsTimesLike(const ValueFormat& other) const;
  // Whether the pipeline leaves these to the file.
  [[nodiscard]] bool recognisesTimes() const { return timeFormat_.empty(); }
  [[nodiscard]] bool recognisesDecimals() const { return recognisesDecimals_; }

 private:
  // GCC returns an optional through memory, which is slow enough to show in a profile.
  static constexpr Time kUnread = kDistantPast;
  static std::optional<Time> ifRead(Time time) {
    return time == kUnread ? std::nullopt : std::optional(time);
  }
  [[nodiscard]] Time readTime(std::string_view text, UsualTimeReader& usual, bool anyFormat) const {
    const Time time = timeFormat_.empty() ? usual.read(text) : kUnread;
    return time != kUnread ? time : readOtherTime(text, anyFormat);
  }
  [[nodiscard]] Time readOtherTime(std::string_view text, bool anyFormat) const;
  [[nodiscard]] std::optional<Time> readAsFormatted(std::string_view text) const;

  TimeZone zone_;
  std::string timeFormat_;
  std::string pattern_;  // timeFormat_ as the library takes it
  std::optional<EpochUnit> unit_;
  DateOrder orderOfPattern_;
  DateOrder order_;
  bool recognisesDecimals_;
  DecimalMark mark_;
  mutable UsualTimeReader usualEvents_;
  mutable UsualTimeReader usualArrivals_;
};

// The value of `text` if `mark`, which must be known, is its decimal mark.
[[nodiscard]] std::optional<Decimal> amountWith(DecimalMark mark, std::string_view text);

// Numbers that are likelier to be other times than epoch numbers.
// 20260314 or 20260314100000, which would lie in 1970 and 2612.
[[nodiscard]] bool isCompactTime(std::string_view text);
// The years 2000 to 2049 as a spreadsheet counts days.
[[nodiscard]] bool isSerialTime(std::string_view text);

}  // namespace tidemark
