#pragma once

#include <QComboBox>
#include <memory>
#include <set>

#include "engine/advisor/recommendation.h"
#include "ui/charts/chart.h"
#include "ui/kit/step_slider.h"

namespace tidemark::ui {

// The share of events and of money that each `allowed` would have counted, with a slider along it
// and a choice of out_of_orderness.
class WaitCurve : public Chart {
  Q_OBJECT

 public:
  explicit WaitCurve(Session& session);

  // The analysis has events.
  void setAnalysis(std::shared_ptr<const LatenessAnalysis> analysis, const Goal& goal,
                   std::optional<LatenessChoice> advised);
  // Or the nearest to them that was tried.
  void choose(LatenessChoice choice);
  // Null while there is no analysis.
  [[nodiscard]] const Forecast* chosen() const;
  void clear(const QString& placeholder);
  [[nodiscard]] std::vector<LegendItem> legend() const override;

 Q_SIGNALS:
  // By the operator.
  void moved();

 protected:
  [[nodiscard]] Drawing drawing() const override;
  void paintInFront(QPainter& painter) const override;
  void paintBehind(QPainter& painter) const override;
  void paintPointer(QPainter& painter, QPointF pointer) const override;
  [[nodiscard]] std::string toCsv() const override;
  void mousePressEvent(QMouseEvent* event) override;

 private:
  using ShareOf = double (Portion::*)(const Portion&) const;

  void listPoints();
  void showChoice();
  [[nodiscard]] bool showsMoney() const;
  [[nodiscard]] int stopAt(qreal x) const;
  [[nodiscard]] double placeOfShare(double share) const;
  [[nodiscard]] QPointF placeOfStop(int stop, ShareOf shareOf) const;
  [[nodiscard]] std::vector<Tick> shareTicks() const;
  [[nodiscard]] std::vector<Tick> waitMarks() const;
  void addCurve(Drawing& drawing, ShareOf shareOf, Shape shape, Tone tone) const;

  std::shared_ptr<const LatenessAnalysis> analysis_;
  Goal goal_;
  std::optional<LatenessChoice> advised_;
  std::vector<const Forecast*> points_;  // of the chosen out_of_orderness
  std::set<Duration> offered_;
  int fewestNines_ = 0;
  int mostNines_ = 1;
  QComboBox* outOfOrderness_;
  StepSlider* slider_ = new StepSlider("Allowed lateness");
  QWidget* sliderRow_ = new QWidget;
};

}  // namespace tidemark::ui
