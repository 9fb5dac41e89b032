#pragma once

#include "engine/api/totals_over_time.h"
#include "ui/charts/chart_data.h"

namespace tidemark::ui {

struct TotalsView {
  enum class Value : std::uint8_t { Amount, Events, Distinct, Measure };
  Value value = Value::Amount;
  std::size_t measure = 0;   // an index into Pipeline::measures, for Value::Measure
  bool overlapping = false;  // windows slide, so bars do not add up

  // Whether a bar is the sum of its parts, as a maximum or a distinct count is not.
  [[nodiscard]] bool addsUp() const { return value == Value::Amount || value == Value::Events; }
};

// Bars by state, and with `arrivals` a line of what arrival-time windows would have shown.
[[nodiscard]] ChartData totalsChartData(const TotalsOverTime& totals, const ArrivalTotals* arrivals,
                                        TotalsView view);

}  // namespace tidemark::ui
