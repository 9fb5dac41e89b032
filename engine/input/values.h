#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "engine/model/decimal.h"
#include "engine/model/pipeline.h"

namespace tidemark {

// Reads times and amounts as a pipeline says that they are written.
class ValueFormat {
 public:
  explicit ValueFormat(const FieldSettings& fields);

  [[nodiscard]] std::optional<Time> eventTime(std::string_view text) const {
    return ifRead(readTime(text, false));
  }
  // Often added by another system than the event time, so it need not follow fields.time_format.
  [[nodiscard]] std::optional<Time> arrivalTime(std::string_view text) const {
    return ifRead(readTime(text, true));
  }
  // An amount in a cell or a string. A JSON number has one spelling only.
  [[nodiscard]] std::optional<Decimal> amount(std::string_view text) const;

  [[nodiscard]] bool readsTimesLike(const ValueFormat& other) const;

 private:
  // GCC returns an optional through memory, which is slow enough to show in a profile.
  static constexpr Time kUnread = kDistantPast;
  static std::optional<Time> ifRead(Time time) {
    return time == kUnread ? std::nullopt : std::optional(time);
  }
  [[nodiscard]] Time readTime(std::string_view text, bool anyFormat) const;

  TimeZone zone_;
  std::string timeFormat_;
  std::optional<EpochUnit> unit_;
  std::string decimal_;
};

}  // namespace tidemark
