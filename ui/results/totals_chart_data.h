#pragma once

#include "engine/api/totals_over_time.h"
#include "ui/charts/chart_data.h"

namespace tidemark::ui {

struct TotalsView {
  bool ofAmounts = true;     // or else of events
  bool overlapping = false;  // windows slide, so bars do not add up
};

// Bars by state, and with `arrivals` a line of what arrival-time windows would have shown.
[[nodiscard]] ChartData totalsChartData(const TotalsOverTime& totals, const ArrivalTotals* arrivals,
                                        TotalsView view);

}  // namespace tidemark::ui
