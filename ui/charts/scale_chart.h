#pragma once

#include "ui/charts/drawn_chart.h"

namespace tidemark::ui {

// A drawn chart that runs along a scale of durations, and not along the clock.
class ScaleChart : public DrawnChart {
 protected:
  struct LegendEntry {
    Cell name;
    QString value;
  };

  using DrawnChart::DrawnChart;

  // Each takes a place from 0 to 1.
  [[nodiscard]] qreal xAt(double place) const { return area().left() + place * area().width(); }
  [[nodiscard]] qreal yAt(double place) const { return area().bottom() - place * area().height(); }

  // A label along the bottom is left out if it would touch the one before.
  void drawGrid(QPainter& painter, const std::vector<Tick>& up,
                const std::vector<Tick>& along) const;
  void drawLegend(QPainter& painter, const std::vector<LegendEntry>& entries) const;
  // Above the plot, with a line down through it. One that would crowd an earlier one is left out.
  void drawMarks(QPainter& painter, const std::vector<Tick>& marks) const;
  static void drawLimit(QPainter& painter, QLineF line, Tone tone);
};

}  // namespace tidemark::ui
