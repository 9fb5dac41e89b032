#include "ui/results/totals_chart_data.h"

#include <algorithm>

#include "engine/base/text.h"
#include "ui/core/review_cells.h"

namespace tidemark::ui {
namespace {

using Shown = TotalsView::Value;

// Nothing if no value was seen, or the distinct values have expired.
std::optional<ChartPoint> pointOf(const TotalsBar& bar, const Totals& part, TotalsView view) {
  ChartPoint point{.from = bar.span.from, .to = bar.events.to};
  std::optional<std::int64_t> count;
  if (view.value == Shown::Amount) {
    point.exact = part.sum;
  } else if (view.value == Shown::Measure) {
    const Accumulator state = part.measure(view.measure);
    if (isCount(state.function))
      count = state.count;
    else
      point.exact = state.result();
  } else {
    count = view.value == Shown::Events ? part.count : bar.distinct;
  }
  if (!count && !point.exact) return std::nullopt;
  point.value = count ? static_cast<double>(*count) : point.exact->approximate();
  return point;
}

// What does not add up is drawn whole, in the least advanced state of its results.
std::optional<Totals> partOf(const TotalsBar& bar, ResultState state, TotalsView view) {
  const auto* part = bar.byState.begin() + static_cast<int>(state);
  const auto isEmpty = [](const Totals& totals) { return totals == Totals(); };
  if (isEmpty(*part)) return std::nullopt;
  if (view.addsUp()) return *part;
  return std::all_of(bar.byState.begin(), part, isEmpty) ? std::optional(bar.all()) : std::nullopt;
}

ChartSeries seriesOfBars(ChartSeries series, const TotalsOverTime& totals, TotalsView view,
                         const std::function<std::optional<Totals>(const TotalsBar&)>& read) {
  Totals all;
  for (const TotalsBar& bar : totals.bars) {
    const std::optional<Totals> value = read(bar);
    if (!value) continue;
    all += value->countAndSum();
    if (const std::optional<ChartPoint> point = pointOf(bar, *value, view))
      series.points.push_back(*point);
  }
  if (view.addsUp() && !view.overlapping && !series.points.empty()) {
    series.summary = qt(view.value == Shown::Amount ? withUnit(describeAmount(all.sum), totals.unit)
                                                    : describeCount(all.count));
  }
  return series;
}

}  // namespace

ChartData totalsChartData(const TotalsOverTime& totals, const ArrivalTotals* arrivals,
                          TotalsView view) {
  if (totals.bars.empty()) return {};
  ChartData data{.range = {totals.bars.front().span.from, totals.bars.back().span.to},
                 .step = totals.step,
                 .amountUnit = view.value == Shown::Amount ? totals.unit : ""};
  for (const ResultState state :
       {ResultState::Settled, ResultState::Final, ResultState::Provisional}) {
    const Cell look = cellOf(state);
    ChartSeries series = seriesOfBars(
        {.name = look.text,
         .tone = look.shapeTone,
         .stroke = state == ResultState::Provisional ? Stroke::HatchedBars : Stroke::Bars},
        totals, view, [=](const TotalsBar& bar) { return partOf(bar, state, view); });
    if (series.points.empty()) continue;
    if (series.points.front().exact) data.unit = Unit::Amount;
    data.series.push_back(std::move(series));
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
