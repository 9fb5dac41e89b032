#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>

#include "engine/base/error.h"

namespace tidemark {

using Duration = std::chrono::milliseconds;
using Time = std::chrono::sys_time<Duration>;

// Beyond every readable time, with room to add or subtract any duration.
inline constexpr Time kDistantPast{Duration(-(std::int64_t{1} << 60))};
inline constexpr Time kDistantFuture{Duration(std::int64_t{1} << 60)};

[[nodiscard]] constexpr Time fromMillis(std::int64_t millis) {
  return Time(Duration(millis));
}

[[nodiscard]] constexpr std::int64_t toMillis(Time time) {
  return time.time_since_epoch().count();
}

// The latest multiple of `step` since the epoch that is not after `time`.
[[nodiscard]] constexpr Time alignDown(Time time, Duration step) {
  const Duration rest = time.time_since_epoch() % step;
  return time - (rest < Duration::zero() ? rest + step : rest);
}

// [from, to). The default is all of time.
struct TimeRange {
  Time from = kDistantPast;
  Time to = kDistantFuture;

  [[nodiscard]] bool contains(Time time) const { return from <= time && time < to; }
  [[nodiscard]] bool overlaps(TimeRange other) const { return from < other.to && other.from < to; }
  auto operator<=>(const TimeRange&) const = default;
  static auto packed(auto& self) { return std::tie(self.from, self.to); }
};

// A stored pipeline names a zone that this machine does not have. The store is sound.
using MissingZone = CodedError<ErrorCode::MissingZone>;

// A zone of the system's time zone database, or a fixed offset such as +05:30. Cheap to copy.
class TimeZone {
 public:
  TimeZone() = default;  // UTC
  [[nodiscard]] static std::optional<TimeZone> named(const std::string& name);

  // It has only its name. Whatever needs its rules throws MissingZone.
  [[nodiscard]] static TimeZone missing(std::string name);

  [[nodiscard]] std::string name() const;
  [[nodiscard]] bool isMissing() const;

  // A local time is the Time that a UTC clock would show the same digits at.
  [[nodiscard]] Time toLocal(Time time) const;
  // A local time that occurs twice or never takes the offset from before the change.
  [[nodiscard]] Time fromLocal(Time local) const;
  // How much later its clocks show the same digits again: zero, but for the first of two such
  // times.
  [[nodiscard]] Duration repeatsAfter(Time time) const;
  // The offset that it calls by an abbreviation such as CST, in the year around `time`.
  [[nodiscard]] std::optional<Duration> offsetCalled(std::string_view abbreviation,
                                                     Time time) const;

  // `pattern` is strftime's.
  [[nodiscard]] std::string format(const char* pattern, Time time) const;
  [[nodiscard]] std::optional<Time> parse(const std::string& pattern, std::string_view text) const;

 private:
  struct Rules;
  std::shared_ptr<const Rules> rules_;  // null for UTC
};

// 2026-03-02T10:00:00.000Z
[[nodiscard]] std::string formatIso(Time time);

// ISO 8601 with any offset, or with none and then in `zone`. A date alone is its midnight.
[[nodiscard]] std::optional<Time> parseIso(std::string_view text, const TimeZone& zone = {});

enum class EpochUnit : std::uint8_t { BySize, Seconds, Millis, Micros, Nanos };
[[nodiscard]] std::optional<Time> parseEpoch(std::string_view text, EpochUnit unit);

// The pipeline file's spelling: 250ms, 10s, 1h30m, 7d.
[[nodiscard]] std::optional<Duration> parseDuration(std::string_view text);
[[nodiscard]] std::string formatDuration(Duration duration);

}  // namespace tidemark
