#pragma once

#include <QBrush>
#include <QList>
#include <QPen>
#include <vector>

#include "ui/charts/axis.h"
#include "ui/core/cell.h"

namespace tidemark::ui {

// The axes and series of a chart. Places run from 0 to 1, from the bottom left of its plot.
struct Drawing {
  struct Line {
    QList<QPointF> places;
    QPen pen;
  };
  struct Area {
    QList<QPointF> upper;
    QList<QPointF> lower;
    QBrush brush;

    // Qt's own bars stand on categories and not on a scale, so bars are an area with steps.
    void addBar(qreal left, qreal right, qreal base, qreal top, qreal floor = 0) {
      upper += {{left, floor}, {left, top}, {right, top}, {right, floor}};
      lower += {{left, floor}, {left, base}, {right, base}, {right, floor}};
    }
  };
  struct Markers {
    QList<QPointF> places;
    Shape shape = Shape::Dot;
    Tone tone = Tone::Accent;
    qreal size = 5;
    qreal opacity = 1;
  };

  std::vector<Tick> up;
  std::vector<Tick> along;
  std::vector<Area> areas;
  std::vector<Line> lines;
  std::vector<Markers> markers;
};

}  // namespace tidemark::ui
