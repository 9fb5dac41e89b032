#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "engine/base/time.h"
#include "engine/config/alert_settings.h"

namespace tidemark {

// Alerts about the machine and the connection go by the wall clock, as the pipeline's clock may be
// standing still. The others go by the pipeline's clock, so they are the same in a replay.
[[nodiscard]] constexpr bool goesByWallClock(AlertKind kind) {
  return (kind >= AlertKind::FreeDisk && kind <= AlertKind::SkippedOutput) ||
         kind == AlertKind::SinkTaken || kind == AlertKind::JobStalled;
}

// These two are bad when they are low.
[[nodiscard]] constexpr bool isBeyond(AlertKind kind, std::int64_t value, std::int64_t limit) {
  const bool floor = kind == AlertKind::FreeDisk || kind == AlertKind::NearCutoff;
  return floor ? value < limit : value > limit;
}

// One instant on both clocks.
struct Moment {
  Time wall;
  std::optional<Time> clock;

  [[nodiscard]] Time on(AlertKind kind) const {
    return goesByWallClock(kind) ? wall : clock.value_or(wall);
  }
  static auto packed(auto& self) { return std::tie(self.wall, self.clock); }
};

// For how long records that the broker deleted unread, or messages that the sink skipped, keep
// their alert firing.
inline constexpr Duration kLossIsNews = std::chrono::hours(1);

using AlertId = std::int64_t;

// One spell of a figure beyond its limit.
struct Alert {
  AlertId id = 0;
  AlertKind kind = AlertKind::WatermarkLag;
  Moment fired;
  std::optional<Moment> cleared;
  std::int64_t limit = 0;  // these two are in the kind's unit
  std::int64_t worst = 0;
  std::string subject;      // the partition, the entries or the error behind it, if there is one
  bool recovering = false;  // still firing, and within its limit for too short a time to clear
  std::optional<Time>
      silencedUntil;  // on the wall clock, if it is silenced or cleared while it was

  [[nodiscard]] bool firing() const { return !cleared; }
  static auto packed(auto& self) {
    return std::tie(self.id, self.kind, self.fired, self.limit, self.worst, self.subject);
  }
};

struct AlertFilter {
  bool onlyFiring = false;
  TimeRange clock;           // those that were firing at some time in it
  std::int64_t latest = -1;  // no more than so many; negative: all
};

}  // namespace tidemark
