#pragma once

#include <QBrush>
#include <QRectF>
#include <vector>

#include "ui/charts/chart_data.h"

class QAbstractSeries;
class QAreaSeries;
class QChart;
class QLineSeries;

namespace tidemark::ui {

// What fills a series' bars, and their swatch in a legend.
[[nodiscard]] QBrush brushOfBars(Stroke stroke, Tone tone);

// Turns ChartData into Qt Charts' series, in a plot whose axes both run from 0 to 1. A series of
// Qt's cannot have a gap, so each unbroken run is one; they are reused, as adding them is slow.
class SeriesLayer {
 public:
  struct Dot {
    QPointF place;
    Tone tone;
  };

  explicit SeriesLayer(QChart& chart);

  void setArea(const QRectF& area);
  void show(const ChartData& data, const ValueAxis& axis);
  // Points that no line goes through. They are for the caller to paint.
  [[nodiscard]] const std::vector<Dot>& dots() const { return dots_; }

 private:
  void attach(QAbstractSeries* series);
  void showRuns(const ChartData& data, const ChartSeries& series, const ValueAxis& axis);
  void showBars(const ChartData& data, const ChartSeries& series, const ValueAxis& axis);
  void showLine(const QList<QPointF>& places, const ChartSeries& series);
  void showArea(const QList<QPointF>& upper, const QList<QPointF>& lower, const QBrush& brush);

  QChart& chart_;
  std::vector<QLineSeries*> lines_;
  std::vector<QAreaSeries*> areas_;
  std::size_t linesUsed_ = 0;
  std::size_t areasUsed_ = 0;
  std::vector<Dot> dots_;
};

}  // namespace tidemark::ui
