#pragma once

#include "ui/charts/drawn_chart.h"

namespace tidemark::ui {

// The published value of one pane along the clock: a step for each revision.
class RevisionChart : public DrawnChart {
  Q_OBJECT

 public:
  explicit RevisionChart(Session& session);

  void setRevisions(std::vector<Revision> revisions, TimeRange clock);

 protected:
  void draw(QPainter& painter) const override;
  void drawPointer(QPainter& painter, QPointF pointer) const override;
  [[nodiscard]] std::vector<QPointF> stops() const override;
  [[nodiscard]] std::string toCsv() const override;

 private:
  [[nodiscard]] double valueOf(const Revision& revision) const;
  [[nodiscard]] ValueAxis axis() const;
  [[nodiscard]] QPointF spotOf(const Revision& revision, const ValueAxis& axis) const;
  void drawLegend(QPainter& painter) const;

  std::vector<Revision> revisions_;
};

}  // namespace tidemark::ui
