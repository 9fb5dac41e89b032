#pragma once

#include <vector>

#include "engine/api/status.h"
#include "engine/health/alert_watch.h"
#include "engine/store/sqlite/database.h"

namespace tidemark {

// Rolls up the health samples that have ended, and fires and clears alerts. The writer calls it
// last in each commit; report.lastCommitAt is taken for the present. `volumes` are a VolumeWatch's
// readings.
// Returns the alerts that fired or cleared.
std::vector<Alert> keepHealth(Database& db, const Pipeline& pipeline, const RunReport& report,
                              const std::vector<AlertReading>& volumes);

}  // namespace tidemark
