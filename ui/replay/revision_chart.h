#pragma once

#include "ui/charts/chart.h"

namespace tidemark::ui {

// The published value of one window and key along the clock: a step for each revision.
class RevisionChart : public Chart {
  Q_OBJECT

 public:
  explicit RevisionChart(Session& session);

  void setRevisions(std::vector<Revision> revisions, TimeRange clock);
  [[nodiscard]] std::vector<LegendItem> legend() const override;

 protected:
  [[nodiscard]] Drawing drawing() const override;
  void paintInFront(QPainter& painter) const override;
  void paintPointer(QPainter& painter, QPointF pointer) const override;
  [[nodiscard]] std::vector<QPointF> stops() const override;
  [[nodiscard]] std::string toCsv() const override;

 private:
  [[nodiscard]] double valueOf(const Revision& revision) const;
  [[nodiscard]] ValueAxis axis() const;
  [[nodiscard]] QPointF placeOfRevision(const Revision& revision, const ValueAxis& axis) const;

  std::vector<Revision> revisions_;
};

}  // namespace tidemark::ui
