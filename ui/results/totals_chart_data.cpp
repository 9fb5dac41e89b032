#include "ui/results/totals_chart_data.h"

#include "engine/base/text.h"
#include "ui/core/review_cells.h"

namespace tidemark::ui {
namespace {

ChartSeries seriesOfBars(ChartSeries series, const TotalsOverTime& totals, TotalsView view,
                         const std::function<std::optional<Totals>(const TotalsBar&)>& read) {
  Totals all;
  for (const TotalsBar& bar : totals.bars) {
    const std::optional<Totals> value = read(bar);
    if (!value) continue;
    all += *value;
    ChartPoint& point = series.points.emplace_back(ChartPoint{
        .from = bar.span.from, .value = static_cast<double>(value->count), .to = bar.events.to});
    if (!view.ofAmounts) continue;
    point.value = value->sum.approximate();
    point.exact = value->sum;
  }
  if (!view.overlapping && !series.points.empty()) {
    series.summary = qt(view.ofAmounts ? describeAmount(all.sum) : describeCount(all.count));
  }
  return series;
}

}  // namespace

ChartData totalsChartData(const TotalsOverTime& totals, const ArrivalTotals* arrivals,
                          TotalsView view) {
  if (totals.bars.empty()) return {};
  ChartData data{.unit = view.ofAmounts ? Unit::Amount : Unit::Count,
                 .range = {totals.bars.front().span.from, totals.bars.back().span.to},
                 .step = totals.step};
  for (const ResultState state :
       {ResultState::Settled, ResultState::Final, ResultState::Provisional}) {
    const Cell look = cellOf(state);
    ChartSeries series = seriesOfBars(
        {.name = look.text,
         .tone = look.shapeTone,
         .stroke = state == ResultState::Provisional ? Stroke::HatchedBars : Stroke::Bars},
        totals, view, [state](const TotalsBar& bar) {
          const Totals value = bar.byState[static_cast<std::size_t>(state)];
          return value == Totals() ? std::nullopt : std::optional(value);
        });
    if (!series.points.empty()) data.series.push_back(std::move(series));
  }
  if (arrivals != nullptr && !data.series.empty()) {
    data.series.push_back(
        seriesOfBars({.name = "By arrival", .tone = Tone::Text, .stroke = Stroke::Dashes}, totals,
                     view, [arrivals](const TotalsBar& bar) {
                       const bool known = bar.events.from >= arrivals->knownFrom;
                       return known ? std::optional(arrivals->in(bar.events)) : std::nullopt;
                     }));
  }
  return data;
}

}  // namespace tidemark::ui
