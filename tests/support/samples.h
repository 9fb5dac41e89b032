#pragma once

#include <string>
#include <vector>

#include "engine/api/status.h"

namespace tidemark::test {

// "10:05" on 2 March 2026, UTC.
inline Time onTheDay(const std::string& timeOfDay) {
  return parseIso("2026-03-02T" + timeOfDay).value();
}

inline Totals totalsOf(std::int64_t count, std::string_view sum) {
  return {count, Decimal::parse(sum).value()};
}

inline WindowKey windowKeyOf(const std::vector<std::string>& key) {
  return {{onTheDay("10:00"), onTheDay("10:05")}, makeKey(key)};
}

// A live engine at 03:00 that has read 1,000 records from two partitions.
inline Status healthyStatus() {
  Status status{.engine = EngineState::Live};
  Health& health = status.health;
  health.activity.fates.onTime = 1000;
  health.clock = onTheDay("03:00");
  health.watermark = onTheDay("02:59:48");
  health.openWindows = 7;
  health.partitions = {{"3", onTheDay("03:00"), onTheDay("03:00"), 600},
                       {"7", onTheDay("02:59:58"), onTheDay("03:00"), 400, false, true}};
  return status;
}

}  // namespace tidemark::test
