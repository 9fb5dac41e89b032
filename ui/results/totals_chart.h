#pragma once

#include <QCheckBox>
#include <QComboBox>
#include <QElapsedTimer>

#include "ui/charts/time_series_chart.h"
#include "ui/kit/job_bar.h"
#include "ui/results/totals_chart_data.h"

namespace tidemark::ui {

// Results over event time, and beside them what windows of arrival time would have shown.
class TotalsChart : public TimeSeriesChart {
  Q_OBJECT

 public:
  TotalsChart(Session& session, ChartCursor& cursor);

  // For a new filter, or for the same one after the store has changed.
  void load(const ResultFilter& filter);

 private:
  void offerValues();
  void offerUnits();
  [[nodiscard]] std::optional<DistinctId> distinctShown() const;
  [[nodiscard]] const TotalsView& view() const { return views_[measure_->currentIndex()]; }
  void read();
  void takeTotals(TotalsOverTime totals);
  void readArrivals();
  void draw();
  [[nodiscard]] QString describeBars() const;

  std::optional<ResultFilter> filter_;
  TotalsOverTime totals_;
  std::optional<ArrivalTotals> arrivals_;
  bool arrivalsChosen_ = false;  // by the operator, one way or the other
  bool arrivalsStale_ = false;
  bool stale_ = false;
  std::vector<TotalsView> views_;  // one for each item of `measure_`
  QComboBox* measure_;
  QComboBox* unit_;
  std::optional<std::string> unitChosen_;
  std::optional<DistinctId> distinctRead_;
  QCheckBox* byArrival_ = new QCheckBox("By arrival");
  JobBar* progress_ = new JobBar;
  QPointer<Job> readingArrivals_;
  QElapsedTimer took_;
  QTimer rest_;  // after a reading, so that a slow one does not take a whole core
  Query reading_;
};

}  // namespace tidemark::ui
