#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "engine/model/alert_settings.h"
#include "engine/model/time.h"

namespace tidemark {

// Alerts about the machine and the connection go by the wall clock, as the pipeline's clock may be
// standing still. The others go by the pipeline's clock, so they are the same in a replay.
[[nodiscard]] constexpr bool goesByWallClock(AlertKind kind) {
  return kind >= AlertKind::FreeDisk;
}

// One instant on both clocks.
struct Moment {
  Time wall;
  std::optional<Time> clock;

  [[nodiscard]] Time on(AlertKind kind) const {
    return goesByWallClock(kind) ? wall : clock.value_or(wall);
  }
};

using AlertId = std::int64_t;

// One spell of a figure beyond its limit.
struct Alert {
  AlertId id = 0;
  AlertKind kind = AlertKind::WatermarkLag;
  Moment fired;
  std::optional<Moment> cleared;
  std::int64_t limit = 0;  // these two are in the kind's unit
  std::int64_t worst = 0;
  std::string subject;  // the partition or the error behind it, if there is one

  [[nodiscard]] bool firing() const { return !cleared; }
};

struct AlertFilter {
  bool onlyFiring = false;
  TimeRange clock;  // those that were firing at some time in it
};

}  // namespace tidemark
