#include "ui/charts/series_painter.h"

#include <QAreaSeries>
#include <QChart>
#include <QGraphicsLayout>
#include <QLineSeries>
#include <QValueAxis>

#include "ui/kit/painting.h"

namespace tidemark::ui {

namespace {

// Qt Charts clips to its plot area, which would halve a line that runs along an edge.
constexpr qreal kOverhang = 0.05;

// Qt Charts makes an object of each marker, which is too slow for thousands. So one is painted,
// and copied to every place.
void paintMarkers(QPainter& painter, const QRectF& plot, const Drawing::Markers& markers) {
  constexpr int kSide = 14;
  const qreal ratio = painter.device()->devicePixelRatio();
  const QPointF middle(kSide / 2.0, kSide / 2.0);
  QPixmap marker(QSize(kSide, kSide) * ratio);
  marker.setDevicePixelRatio(ratio);
  marker.fill(Qt::transparent);
  {
    QPainter onMarker(&marker);
    paintShape(onMarker, middle, markers.shape, markers.tone, markers.size);
  }
  painter.setOpacity(markers.opacity);
  for (const QPointF& place : markers.places) {
    const QPointF offset(place.x() * plot.width(), -place.y() * plot.height());
    painter.drawPixmap(plot.bottomLeft() + offset - middle, marker);
  }
  painter.setOpacity(1);
}

}  // namespace

SeriesPainter::SeriesPainter() : chart_(new QChart) {
  scene_.addItem(chart_);
  chart_->legend()->hide();
  chart_->setBackgroundVisible(false);
  chart_->setMargins({});
  chart_->layout()->setContentsMargins(0, 0, 0, 0);
  for (const Qt::Alignment side : {Qt::AlignBottom, Qt::AlignLeft}) {
    auto* axis = new QValueAxis;
    axis->setRange(-kOverhang, 1 + kOverhang);
    axis->hide();
    chart_->addAxis(axis, side);
  }
}

void SeriesPainter::makeRoomFor(const Drawing& drawing) {
  const auto attach = [this](QAbstractSeries* series) {
    chart_->addSeries(series);
    for (QAbstractAxis* axis : chart_->axes()) series->attachAxis(axis);
  };
  // What is added last is drawn on top, and that must be the lines.
  if (areas_.size() < drawing.areas.size()) qDeleteAll(std::exchange(lines_, {}));
  while (areas_.size() < drawing.areas.size()) {
    auto* area = new QAreaSeries;
    area->setUpperSeries(new QLineSeries(area));
    area->setLowerSeries(new QLineSeries(area));
    attach(areas_.emplace_back(area));
  }
  while (lines_.size() < drawing.lines.size()) attach(lines_.emplace_back(new QLineSeries));
}

void SeriesPainter::paint(QPainter& painter, const QRectF& plot, const Drawing& drawing) {
  const qreal across = plot.width() * kOverhang;
  const qreal down = plot.height() * kOverhang;
  const QRectF extent = plot.adjusted(-across, -down, across, down);
  chart_->resize(extent.right(), extent.bottom());
  chart_->setPlotArea(extent);
  makeRoomFor(drawing);
  for (std::size_t at = 0; at < areas_.size(); ++at) {
    areas_[at]->setVisible(at < drawing.areas.size());
    if (at >= drawing.areas.size()) continue;
    areas_[at]->setPen(Qt::NoPen);
    areas_[at]->setBrush(drawing.areas[at].brush);
    areas_[at]->upperSeries()->replace(drawing.areas[at].upper);
    areas_[at]->lowerSeries()->replace(drawing.areas[at].lower);
  }
  for (std::size_t at = 0; at < lines_.size(); ++at) {
    lines_[at]->setVisible(at < drawing.lines.size());
    if (at >= drawing.lines.size()) continue;
    lines_[at]->setPen(drawing.lines[at].pen);
    lines_[at]->replace(drawing.lines[at].places);
  }
  chart_->layout()->activate();
  const QRectF shown = plot.adjusted(-1, -1, 1, 1);
  painter.setRenderHint(QPainter::Antialiasing);
  scene_.render(&painter, shown, shown);
  for (const Drawing::Markers& markers : drawing.markers) paintMarkers(painter, plot, markers);
}

}  // namespace tidemark::ui
