#pragma once

#include "engine/model/decision.h"
#include "engine/model/totals_over_time.h"
#include "engine/store/database.h"

namespace tidemark {

// In at most about `maxBars` bars, each a whole number of windows.
[[nodiscard]] TotalsOverTime readTotalsOverTime(Database& db, const ResultFilter& filter,
                                                int maxBars);

// Adds the records that `totals` has not seen.
void extendArrivalTotals(Database& db, ArrivalTotals& totals, const Progress& progress);

}  // namespace tidemark
