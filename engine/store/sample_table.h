#pragma once

#include "engine/model/status.h"
#include "engine/store/database.h"

namespace tidemark {

// Merges with the stored sample of the same span, if there is one.
void addHealthSample(Database& db, const HealthSample& sample);

// Merges samples into at most about `maxSamples` round steps.
[[nodiscard]] Timeline readTimeline(Database& db, TimeRange clock, int maxSamples);

// Throws if a checksum is wrong.
[[nodiscard]] FateCounts fatesInSamples(Database& db);

}  // namespace tidemark
