#pragma once

#include <QGraphicsScene>
#include <vector>

#include "ui/charts/drawing.h"

class QAreaSeries;
class QChart;
class QLineSeries;

namespace tidemark::ui {

// Paints a Drawing's series with Qt Charts. Qt's own axes cannot put round ticks in a chosen zone
// or line up with a neighbour's, so they stay hidden and Chart paints them.
class SeriesPainter {
 public:
  SeriesPainter();
  void paint(QPainter& painter, const QRectF& plot, const Drawing& drawing);

 private:
  void makeRoomFor(const Drawing& drawing);

  QGraphicsScene scene_;
  QChart* chart_;  // owned by the scene
  // Reused from one drawing to the next, because adding a series is slow.
  std::vector<QAreaSeries*> areas_;
  std::vector<QLineSeries*> lines_;
};

}  // namespace tidemark::ui
