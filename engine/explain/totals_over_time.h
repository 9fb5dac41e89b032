#pragma once

#include "engine/api/totals_over_time.h"
#include "engine/domain/decision.h"
#include "engine/store/sqlite/database.h"

namespace tidemark {

// In at most about `maxBars` bars, each a whole number of windows.
[[nodiscard]] TotalsOverTime readTotalsOverTime(Database& db, const TotalsRequest& request);

// Adds the records that `totals` has not seen.
void extendArrivalTotals(Database& db, ArrivalTotals& totals, const Progress& progress);

}  // namespace tidemark
