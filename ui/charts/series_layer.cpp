#include "ui/charts/series_layer.h"

#include <QAreaSeries>
#include <QChart>
#include <QGraphicsLayout>
#include <QLineSeries>
#include <QValueAxis>
#include <algorithm>

#include "ui/widgets/theme.h"

namespace tidemark::ui {
namespace {

// Of one series. Its shorter runs are shown as dots.
constexpr std::size_t kMostLines = 12;
// Qt Charts clips to its plot area, which would halve a line that runs along an edge.
constexpr qreal kOverhang = 0.05;

}  // namespace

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
  const bool filled = data.series.size() == 1;
  std::size_t used = 0;
  dots_.clear();
  for (const ChartSeries& series : data.series) {
    std::vector<std::vector<ChartPoint>> runs = data.runsOf(series);
    std::ranges::sort(runs, std::greater(), [](const auto& run) { return run.size(); });
    for (std::size_t rank = 0; rank < runs.size(); ++rank) {
      QList<QPointF> places;
      for (const ChartPoint& point : runs[rank]) {
        places.append({placeOf(data.middleOf(point), data.range), axis.placeOf(point.value)});
      }
      if (places.size() == 1 || rank >= kMostLines) {
        for (const QPointF& place : places) dots_.push_back({place, series.tone});
        continue;
      }
      if (filled) showArea(used, places, series.tone);
      showLine(used++, places, series.tone);
    }
  }
  for (std::size_t spare = used; spare < lines_.size(); ++spare) lines_[spare]->hide();
  for (std::size_t spare = filled ? used : 0; spare < areas_.size(); ++spare) areas_[spare]->hide();
}

void SeriesLayer::attach(QAbstractSeries* series) {
  chart_.addSeries(series);
  for (QAbstractAxis* axis : chart_.axes()) series->attachAxis(axis);
}

void SeriesLayer::showLine(std::size_t index, const QList<QPointF>& places, Tone tone) {
  if (index == lines_.size()) attach(lines_.emplace_back(new QLineSeries));
  lines_[index]->setPen(QPen(inkOf(tone), 1.5, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
  lines_[index]->replace(places);
  lines_[index]->show();
}

void SeriesLayer::showArea(std::size_t index, const QList<QPointF>& places, Tone tone) {
  if (index == areas_.size()) {
    auto* area = new QAreaSeries;
    area->setUpperSeries(new QLineSeries(area));
    area->setLowerSeries(new QLineSeries(area));
    attach(areas_.emplace_back(area));
  }
  QColor wash = colorOf(tone);
  wash.setAlphaF(0.12F);
  areas_[index]->setPen(Qt::NoPen);
  areas_[index]->setBrush(wash);
  areas_[index]->upperSeries()->replace(places);
  areas_[index]->lowerSeries()->replace({{places.front().x(), 0}, {places.back().x(), 0}});
  areas_[index]->show();
}

}  // namespace tidemark::ui
