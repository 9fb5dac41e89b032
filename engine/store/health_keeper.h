#pragma once

#include "engine/model/status.h"
#include "engine/store/database.h"

namespace tidemark {

// Rolls up the health samples that have ended, and fires and clears alerts. The writer calls it
// last in each commit; report.lastCommitAt is taken for the present.
void keepHealth(Database& db, const Pipeline& pipeline, const RunReport& report);

}  // namespace tidemark
