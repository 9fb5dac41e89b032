#pragma once

#include <QScrollArea>
#include <array>

#include "engine/health/diagnosis.h"
#include "ui/charts/time_series_chart.h"
#include "ui/kit/banner.h"
#include "ui/overview/details_card.h"
#include "ui/overview/health_figures.h"
#include "ui/overview/partition_card.h"
#include "ui/overview/problem_list.h"

namespace tidemark::ui {

// The state of the pipeline at a glance: a headline, figures, charts, partitions and alerts.
class OverviewPage : public ConsolePage {
  Q_OBJECT

 public:
  explicit OverviewPage(Session& session);

 protected:
  void refresh() override;

 private:
  struct FigureLabels {
    Label* title = new Label({}, Tone::Muted);
    Label* value = new Label({}, Tone::Text, TextSize::Large, QFont::DemiBold);
    Label* detail = new Label({}, Tone::Muted);
  };

  // All that is worth drawing the charts again for. A topic's ticks, a commit every second, are
  // not.
  struct Occasion {
    std::int64_t records;
    AuditId lastAudit;
    std::size_t alerts;
    Condition condition;
    EngineState engine;
    Time period;  // of the wall clock
    RangeChoice range;
    std::string zone;

    bool operator==(const Occasion&) const = default;
  };

  QWidget* makeFigures();
  QWidget* makeDetails();
  TimeSeriesChart* makeChart();
  void showHeadline();
  void showEvidence(const Diagnosis& problem);
  void openWaitingWindows();
  void copySummary();
  void showReport(const HealthReport& report);
  void showFigures(const HealthFigures& figures);

  ChartCursor* cursor_ = new ChartCursor(this);
  Banner* headline_ = new Banner(TextSize::Large);
  Label* age_ = new Label({}, Tone::Muted);
  ProblemList* others_ = new ProblemList;
  Banner* error_ = new Banner;
  QPushButton* waiting_;
  QPushButton* evidence_;
  QPushButton* copy_;
  QScrollArea* scroll_ = new QScrollArea;
  QWidget* details_ = nullptr;
  std::array<FigureLabels, HealthFigures::kFigures> figures_;
  std::array<TimeSeriesChart*, HealthReport::kCharts> charts_{};
  PartitionCard* partitions_;
  DetailsCard* detailsCard_;
  Diagnosis diagnosis_;
  std::optional<Occasion> readFor_;
  std::shared_ptr<const HealthReport> report_;
  Query reading_;
};

}  // namespace tidemark::ui
