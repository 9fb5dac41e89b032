#pragma once

#include <QElapsedTimer>

#include "ui/charts/arrival_scatter.h"
#include "ui/kit/banner.h"
#include "ui/kit/console_page.h"
#include "ui/kit/job_bar.h"
#include "ui/lateness/lateness_chart.h"
#include "ui/lateness/profile_card.h"
#include "ui/lateness/wait_curve.h"

namespace tidemark::ui {

// How late events come, and how long to wait for them, from a replay of the records in the time
// range. It follows new records by itself only while a replay is quick.
class LatenessPage : public ConsolePage {
  Q_OBJECT

 public:
  explicit LatenessPage(Session& session);
  ~LatenessPage() override;

 protected:
  void refresh() override;

 private:
  // What a replay was of.
  struct Subject {
    RangeChoice range;
    std::string pipeline;
    std::int64_t records = 0;
  };

  [[nodiscard]] QWidget* makeCards();
  [[nodiscard]] Subject subjectNow() const;
  void replay(bool showProgress);
  void finish(std::shared_ptr<const LatenessAnalysis> analysis);
  void fail(const QString& message);
  void showNothing(const QString& placeholder);
  void showAdvice();
  void showChoice();
  void copyLines();

  std::optional<Subject> subject_;
  std::shared_ptr<const LatenessAnalysis> analysis_;
  std::optional<LatenessChoice> moved_;  // to where the operator left the slider
  QPointer<Job> job_;
  QElapsedTimer timing_;
  bool follows_ = false;
  QTimer rest_;  // between two replays that nobody asked for
  Query arrivals_;

  Banner* headline_ = new Banner(TextSize::Large);
  Banner* warnings_ = new Banner;
  Banner* error_ = new Banner;
  JobBar* progress_ = new JobBar;
  QComboBox* target_;
  QPushButton* again_;
  QPushButton* copy_;
  QPushButton* apply_;
  WaitCurve* curve_;
  PagedTable<ComparisonRow>* comparison_ = makeComparisonTable(this);
  FittedTable* comparisonTable_ = new FittedTable(comparison_, "What the chosen wait would do");
  LatenessChart* distribution_;
  ProfileCard* profiles_ = new ProfileCard;
  ArrivalScatter* scatter_;
  QWidget* cards_ = nullptr;
};

}  // namespace tidemark::ui
