#include "ui/charts/series_layer.h"

#include <QAreaSeries>
#include <QChart>
#include <QGraphicsLayout>
#include <QLineSeries>
#include <QValueAxis>
#include <algorithm>

#include "ui/kit/theme.h"

namespace tidemark::ui {
namespace {

// Of one series. Its shorter runs are shown as dots.
constexpr std::size_t kMostLines = 12;
// Qt Charts clips to its plot area, which would halve a line that runs along an edge.
constexpr qreal kOverhang = 0.05;

}  // namespace

QBrush brushOfBars(Stroke stroke, Tone tone) {
  if (stroke != Stroke::HatchedBars) return washOf(tone, 0.7F);
  constexpr int kTile = 6;
  QImage tile(kTile, kTile, QImage::Format_RGB32);
  tile.fill(washOf(tone, 0.2F));
  for (int at = 0; at < 2 * kTile; ++at) {
    tile.setPixelColor((at / 2 + at % 2) % kTile, kTile - 1 - at / 2, washOf(tone, 0.8F));
  }
  return tile;
}

SeriesLayer::SeriesLayer(QChart& chart) : chart_(chart) {
  chart.legend()->hide();
  chart.setBackgroundVisible(false);
  chart.setMargins({});
  chart.layout()->setContentsMargins(0, 0, 0, 0);
  for (const Qt::Alignment side : {Qt::AlignBottom, Qt::AlignLeft}) {
    auto* axis = new QValueAxis;
    axis->setRange(-kOverhang, 1 + kOverhang);
    axis->hide();
    chart.addAxis(axis, side);
  }
}

void SeriesLayer::setArea(const QRectF& area) {
  const qreal across = area.width() * kOverhang;
  const qreal down = area.height() * kOverhang;
  chart_.setPlotArea(area.adjusted(-across, -down, across, down));
}

void SeriesLayer::show(const ChartData& data, const ValueAxis& axis) {
  linesUsed_ = areasUsed_ = 0;
  dots_.clear();
  for (const ChartSeries& series : data.series) {
    series.isBars() ? showBars(data, series, axis) : showRuns(data, series, axis);
  }
  for (std::size_t spare = linesUsed_; spare < lines_.size(); ++spare) lines_[spare]->hide();
  for (std::size_t spare = areasUsed_; spare < areas_.size(); ++spare) areas_[spare]->hide();
}

void SeriesLayer::showRuns(const ChartData& data, const ChartSeries& series,
                           const ValueAxis& axis) {
  std::vector<std::vector<ChartPoint>> runs = data.runsOf(series);
  std::ranges::sort(runs, std::greater(), [](const auto& run) { return run.size(); });
  QColor wash = colorOf(series.tone);
  wash.setAlphaF(0.12F);
  for (std::size_t rank = 0; rank < runs.size(); ++rank) {
    QList<QPointF> places;
    for (const ChartPoint& point : runs[rank]) {
      places.append({placeOf(data.middleOf(point), data.range), axis.placeOf(point.value)});
    }
    if (places.size() == 1 || rank >= kMostLines) {
      for (const QPointF& place : places) dots_.push_back({place, series.tone});
      continue;
    }
    if (data.series.size() == 1) {
      showArea(places, {{places.front().x(), 0}, {places.back().x(), 0}}, wash);
    }
    showLine(places, series);
  }
}

// Qt's own bars stand on categories and not on times, so these are one area with a stepped outline.
void SeriesLayer::showBars(const ChartData& data, const ChartSeries& series,
                           const ValueAxis& axis) {
  constexpr int kPartsOfStep = 10;  // of which one on each side is left empty
  if (series.points.empty()) return;
  const auto across = [&](Time time) { return std::clamp(placeOf(time, data.range), 0.0, 1.0); };
  const qreal floor = axis.placeOf(0);
  QList<QPointF> upper;
  QList<QPointF> lower;
  for (const ChartPoint& point : series.points) {
    const qreal left = across(point.from + data.step / kPartsOfStep);
    const qreal right = across(point.from + data.step - data.step / kPartsOfStep);
    const auto outline = [&](double value) {
      const qreal y = axis.placeOf(value);
      return QList<QPointF>{{left, floor}, {left, y}, {right, y}, {right, floor}};
    };
    const auto [base, top] = data.extentOf(series, point);
    upper += outline(top);
    lower += outline(base);
  }
  showArea(upper, lower, brushOfBars(series.stroke, series.tone));
}

void SeriesLayer::attach(QAbstractSeries* series) {
  chart_.addSeries(series);
  for (QAbstractAxis* axis : chart_.axes()) series->attachAxis(axis);
}

void SeriesLayer::showLine(const QList<QPointF>& places, const ChartSeries& series) {
  if (linesUsed_ == lines_.size()) attach(lines_.emplace_back(new QLineSeries));
  QLineSeries* line = lines_[linesUsed_++];
  QPen pen(inkOf(series.tone), 1.5, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin);
  if (series.stroke == Stroke::Dashes) pen.setDashPattern({2.5, 2.5});
  line->setPen(pen);
  line->replace(places);
  line->show();
}

void SeriesLayer::showArea(const QList<QPointF>& upper, const QList<QPointF>& lower,
                           const QBrush& brush) {
  if (areasUsed_ == areas_.size()) {
    auto* area = new QAreaSeries;
    area->setUpperSeries(new QLineSeries(area));
    area->setLowerSeries(new QLineSeries(area));
    attach(areas_.emplace_back(area));
    // What is added last is drawn on top, and that must be the lines.
    for (QLineSeries* line : lines_) {
      chart_.removeSeries(line);
      attach(line);
    }
  }
  QAreaSeries* area = areas_[areasUsed_++];
  area->setPen(Qt::NoPen);
  area->setBrush(brush);
  area->upperSeries()->replace(upper);
  area->lowerSeries()->replace(lower);
  area->show();
}

}  // namespace tidemark::ui
