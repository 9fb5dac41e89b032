#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "engine/base/reading_rules.h"
#include "engine/base/time.h"

namespace tidemark {

// What 03/04/2026 means. Stores hold these numbers.
enum class DateOrder : std::uint8_t { Unknown, DayFirst, MonthFirst };

// How a text is to be read, and what reading it found besides the time.
struct TimeReading {
  const TimeZone& zone;
  DateOrder order = DateOrder::Unknown;
  ReadingRules rules = kLatestRules;
  Duration repeatsAfter{};  // set if the text is a local time that occurs twice; the first is given
};

// A date, with or without a time of day, in any of the spellings that docs/formats.md lists. It is
// in `zone` unless it names its own. Where the order is unknown, 14.03.2026 is day first and
// 14/03/2026 is not read.
[[nodiscard]] std::optional<Time> parseWrittenTime(std::string_view text, const TimeZone& zone,
                                                   DateOrder order);

[[nodiscard]] std::optional<Time> parseWrittenTime(std::string_view text, TimeReading& reading);

// Reads 2026-03-02T10:00:00Z and 2026-03-02T10:00:00.000Z, which are most of all times that are
// ever read. One in the same minute as the one before it takes a third as long.
class UsualTimeReader {
 public:
  // kDistantPast for any other text.
  [[nodiscard]] Time read(std::string_view text);

 private:
  std::array<char, 16> minuteText_{};
  Time minute_ = kDistantPast;
};

// The time at which the clocks of a zone, as written after a time, show `local`: Z, +01:00, CET.
[[nodiscard]] std::optional<Time> inWrittenZone(Time local, std::string_view zone,
                                                TimeReading& reading);

// The years 1 to 9999, which ISO 8601 can write.
[[nodiscard]] constexpr std::optional<Time> ifReadable(Time time) {
  const bool readable =
      toMillis(time) >= -62'135'596'800'000 && toMillis(time) < 253'402'300'800'000;
  return readable ? std::optional(time) : std::nullopt;
}

}  // namespace tidemark
