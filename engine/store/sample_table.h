#pragma once

#include "engine/api/status.h"
#include "engine/store/sqlite/database.h"

namespace tidemark {

// Merges with the stored sample of the same span, if there is one.
void addHealthSample(Database& db, const HealthSample& sample);
// Merges the samples of each 5 minutes, hour and day that has ended by `clock` into one more, so
// that a long stretch can be read from few rows.
void rollUpSamples(Database& db, Time clock);
// Deletes samples that have been rolled up: those of kSampleSpan after `retention` (an hour at
// least), and longer ones after as many of their own spans. Those of a day stay.
void thinOutSamples(Database& db, Time clock, Duration retention);

// Those of kSampleSpan that start in `clock`, in order.
void visitSamples(Database& db, TimeRange clock, const Visitor<HealthSample>& visit);
// Merges samples into at most about `maxSamples` round steps.
[[nodiscard]] Timeline readTimeline(Database& db, TimeRange clock, int maxSamples);
[[nodiscard]] RecentInput readRecentInput(Database& db, Time clock, Duration length);
// How many records were read from the sample that holds `clock` on.
[[nodiscard]] std::int64_t recordsSince(Database& db, Time clock);

// Throws if a checksum is wrong.
[[nodiscard]] FateCounts fatesInSamples(Database& db);

}  // namespace tidemark
