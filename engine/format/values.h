#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "engine/base/decimal.h"
#include "engine/base/time_text.h"
#include "engine/config/pipeline.h"
#include "engine/domain/dialect.h"
#include "engine/domain/record.h"
#include "engine/expression/number.h"

namespace tidemark {

// Reads times and amounts as a pipeline says that they are written, or else as their file showed.
// One thread at a time may use it.
class ValueFormat {
 public:
  ValueFormat(const FieldSettings& fields, const Conventions& found,
              ReadingRules rules = kLatestRules);

  [[nodiscard]] std::optional<Time> eventTime(std::string_view text) const {
    return ifRead(readTime(text, usualEvents_, false));
  }
  // Often added by another system than the event time, so it need not follow fields.time_format.
  [[nodiscard]] std::optional<Time> arrivalTime(std::string_view text) const {
    return ifRead(readTime(text, usualArrivals_, true));
  }
  // Of the time that was just read, if that is a local time that occurs twice.
  [[nodiscard]] Recurrence takeRepeat() const { return std::exchange(repeat_, {}); }
  // An amount in a cell or a string. A JSON number has one spelling only.
  [[nodiscard]] std::optional<Decimal> amount(std::string_view text) const;

  // The same inside an expression, which keeps more places.
  [[nodiscard]] std::optional<Number> number(std::string_view text) const;
  // Why a text was not read, to follow the name of its field.
  [[nodiscard]] std::string_view timeFault(std::string_view text) const;
  [[nodiscard]] std::string_view amountFault(std::string_view text) const;

  [[nodiscard]] bool readsTimesLike(const ValueFormat& other) const;
  // As far as the pipeline or the file says.
  [[nodiscard]] Conventions conventions() const { return {order_, mark_}; }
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
  [[nodiscard]] std::optional<Time> readAsFormatted(std::string_view text,
                                                    TimeReading& reading) const;
  [[nodiscard]] std::optional<Time> readAnyTime(std::string_view text, bool anyFormat,
                                                TimeReading& reading) const;

  ReadingRules rules_;
  TimeZone zone_;
  std::string timeFormat_;
  std::string pattern_;  // timeFormat_ as the library takes it
  bool patternHasOffset_;
  std::optional<EpochUnit> unit_;
  DateOrder orderOfPattern_;
  DateOrder order_;
  bool recognisesDecimals_;
  DecimalMark mark_;
  mutable UsualTimeReader usualEvents_;
  mutable UsualTimeReader usualArrivals_;
  mutable Recurrence repeat_{};
};

// The value of `text` if `mark`, which must be known, is its decimal mark.
[[nodiscard]] std::optional<Decimal> amountWith(DecimalMark mark, std::string_view text);

// Whether an id is what a spreadsheet leaves of a long number: 1.23457E+15.
[[nodiscard]] bool isRoundedNumber(std::string_view id);

}  // namespace tidemark
