#include "ui/charts/time_series_chart.h"

#include <QToolTip>
#include <QtEvents>
#include <algorithm>

#include "ui/kit/painting.h"

namespace tidemark::ui {

namespace {

// The same for every chart, so that times line up from one to the next.
constexpr QMargins kSeriesGutters(71, 25, 23, 27);

// A series of Qt's cannot have a gap, so each unbroken run is one. The shortest runs become dots.
void addRuns(Drawing& drawing, const ChartData& data, const ChartSeries& series,
             const ValueAxis& axis) {
  constexpr std::size_t kMostLines = 12;
  std::vector<std::vector<ChartPoint>> runs = data.runsOf(series);
  std::ranges::sort(runs, std::greater(), [](const auto& run) { return run.size(); });
  QColor wash = colorOf(series.tone);
  wash.setAlphaF(0.12F);
  QPen pen(inkOf(series.tone), 1.5, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin);
  if (series.stroke == Stroke::Dashes) pen.setDashPattern({2.5, 2.5});
  Drawing::Markers dots{.tone = series.tone, .size = 3.5};
  for (std::size_t rank = 0; rank < runs.size(); ++rank) {
    QList<QPointF> places;
    for (const ChartPoint& point : runs[rank]) {
      places.append({placeOf(data.middleOf(point), data.range), axis.placeOf(point.value)});
    }
    if (places.size() == 1 || rank >= kMostLines) {
      dots.places += places;
      continue;
    }
    if (data.series.size() == 1) {
      drawing.areas.push_back({places, {{places.front().x(), 0}, {places.back().x(), 0}}, wash});
    }
    drawing.lines.push_back({places, pen});
  }
  drawing.markers.push_back(dots);
}

void addBars(Drawing& drawing, const ChartData& data, const ChartSeries& series,
             const ValueAxis& axis) {
  if (series.points.empty()) return;
  const Duration space = data.step / 10;
  const auto across = [&](Time time) { return std::clamp(placeOf(time, data.range), 0.0, 1.0); };
  Drawing::Area bars{.brush = brushOfBars(series.stroke, series.tone)};
  for (const ChartPoint& point : series.points) {
    const auto [base, top] = data.extentOf(series, point);
    bars.addBar(across(point.from + space), across(point.from + data.step - space),
                axis.placeOf(base), axis.placeOf(top), axis.placeOf(0));
  }
  drawing.areas.push_back(bars);
}

}  // namespace

TimeSeriesChart::TimeSeriesChart(Session& session, ChartCursor& cursor, TimeAxis axis)
    : Chart(session, {}, {}, kSeriesGutters), cursor_(cursor), timeAxis_(axis) {
  setMinimumSize(200, 136);
  allowZooming(axis);
  connect(&cursor, &ChartCursor::moved, this, qOverload<>(&QWidget::update));
}

void TimeSeriesChart::setData(ChartData data) {
  data_ = std::move(data);
  redraw(data_.range);
  if (data_.empty()) Chart::setPlaceholder("No data in this time range");
}

void TimeSeriesChart::setPlaceholder(const QString& text) {
  data_ = {};
  Chart::setPlaceholder(text);
}

void TimeSeriesChart::setExplanation(const QString& text) {
  header()->parentWidget()->setToolTip(plainTooltip(text));
  setWhatsThis(text);
}

void TimeSeriesChart::addOpener(const QString& text, const std::function<void(TimeRange)>& open) {
  if (!openOnEnter_) openOnEnter_ = open;
  menu()->addSeparator();
  // The cursor is gone by the time that an action is chosen.
  const auto step = std::make_shared<std::optional<TimeRange>>();
  QAction* here = menu()->addAction({}, this, [open, step] { open(step->value_or(TimeRange())); });
  menu()->addAction(text + " in this range", this,
                    [this, open] { open(data_.empty() ? TimeRange() : data_.range); });
  connect(menu(), &QMenu::aboutToShow, here, [this, here, step, text] {
    *step = stepUnderCursor();
    here->setVisible(step->has_value());
    if (*step) here->setText(text + " at " + session().span(**step));
  });
}

std::optional<TimeRange> TimeSeriesChart::stepUnderCursor() const {
  const std::optional<Time> time = cursor_.time();
  if (!time) return std::nullopt;
  for (const ChartSeries& series : data_.series) {
    if (const ChartPoint* point = data_.pointNear(series, *time)) {
      return TimeRange{point->from, point->to.value_or(point->from + data_.step)};
    }
  }
  return std::nullopt;
}

std::vector<LegendItem> TimeSeriesChart::legend() const {
  const std::optional<Time> time = cursor_.time();
  std::vector<LegendItem> items;
  for (const ChartSeries& series : data_.series) {
    const ChartPoint* point = series.points.empty() ? nullptr : &series.points.back();
    if (time) point = data_.pointNear(series, *time);
    QString value = point != nullptr ? data_.describe(*point) : "–";
    if (!time && !series.summary.isEmpty()) value = series.summary;
    if (!time && !readsLatest_) value.clear();
    items.push_back({series.name, value, series.tone, series.stroke});
  }
  for (const Threshold& threshold : data_.thresholds) {
    if (data_.series.size() == 1) break;
    items.push_back({.name = threshold.label,
                     .tone = threshold.tone,
                     .stroke = Stroke::Dashes,
                     .droppable = true});
  }
  if (!data_.marks.empty()) {
    const auto nearest = std::ranges::min_element(data_.marks, {}, [&](const ChartMark& mark) {
      return abs(mark.at - time.value_or(data_.range.to));
    });
    items.push_back({.name = nearest->label, .shape = Shape::Diamond, .droppable = true});
  }
  return items;
}

ValueAxis TimeSeriesChart::valueAxis() const {
  std::vector<double> values;
  for (const ChartSeries& series : data_.series) {
    for (const ChartPoint& point : series.points)
      values.push_back(data_.extentOf(series, point).second);
  }
  for (const Threshold& threshold : data_.thresholds) values.push_back(threshold.value);
  const int roomForTick = data_.scale == Scale::Linear ? 24 : 18;
  return {values, data_.unit, data_.scale, static_cast<int>(area().height()) / roomForTick + 1};
}

Drawing TimeSeriesChart::drawing() const {
  axis_ = valueAxis();
  Drawing drawing{.up = axis_.ticks(), .along = ticksOfRange()};
  for (const ChartSeries& series : data_.series) {
    (series.isBars() ? addBars : addRuns)(drawing, data_, series, axis_);
  }
  for (const Threshold& threshold : data_.thresholds) {
    const double level = axis_.placeOf(threshold.value);
    drawing.lines.push_back({{{0, level}, {1, level}}, limitPen(threshold.tone)});
  }
  return drawing;
}

void TimeSeriesChart::paintBehind(QPainter& painter) const {
  for (const ChartBand& band : data_.bands) {
    const qreal left = std::max(xOf(band.span.from), area().left());
    const qreal right = std::min(xOf(band.span.to), area().right());
    QRectF place(left, area().top(), std::max(right - left, 2.0), area().height());
    painter.fillRect(place, washOf(Tone::Warning, 0.09F));
    place.setHeight(2);
    painter.fillRect(place, inkOf(Tone::Warning));
    paintShape(painter, place.topLeft(), Shape::Triangle, Tone::Warning, 7);
  }
}

void TimeSeriesChart::paintInFront(QPainter& painter) const {
  // Among several series a label would hide some, so it is left to the legend and the tooltip.
  if (data_.series.size() == 1) {
    for (const Threshold& threshold : data_.thresholds) paintThreshold(painter, threshold);
  }
  // Many marks would hide the data behind their lines, and each other.
  const bool few = std::ssize(data_.marks) <= static_cast<int>(area().width()) / 24;
  for (qreal lastX = 0; const ChartMark& mark : data_.marks) {
    const qreal x = qRound(xOf(mark.at)) + 0.5;
    if (x - lastX < kGap) continue;
    lastX = x;
    painter.setPen(QPen(washOf(Tone::Muted, 0.6F), 1, Qt::DotLine));
    if (few) painter.drawLine(QLineF(x, area().top(), x, area().bottom()));
    paintShape(painter, {x, area().top()}, Shape::Diamond, Tone::Muted, few ? 6 : 4);
  }
}

void TimeSeriesChart::paintThreshold(QPainter& painter, const Threshold& threshold) const {
  const int y = qRound(yAt(axis_.placeOf(threshold.value)));
  const Cell label{threshold.label, threshold.tone};
  const int top = y + (y - area().top() > kPadding ? -kPadding - 1 : 1);
  const QRect place(qRound(area().left()) + 4, top, widthOf(label), kPadding);
  QColor veil = colorOf(Surface::Card);
  veil.setAlphaF(0.85F);
  painter.fillRect(place.adjusted(-2, 1, 2, -1), veil);
  paintCell(painter, place, label);
}

void TimeSeriesChart::paintCursor(QPainter& painter) const {
  if (!cursor_.time()) return;
  const Time time = *cursor_.time();
  paintUpright(
      painter, time,
      data_.range.to - data_.range.from > std::chrono::hours(24)
          ? session().minute(time)
          : session().timeOfDay(time).chopped(data_.step < std::chrono::minutes(1) ? 0 : 3));
  for (const ChartSeries& series : data_.series) {
    const ChartPoint* point = data_.pointNear(series, time);
    if (point == nullptr || series.isBars()) continue;
    paintShape(painter, {xOf(data_.middleOf(*point)), yAt(axis_.placeOf(point->value))}, Shape::Dot,
               series.tone, 6);
  }
}

QString TimeSeriesChart::notesAt(QPoint place) const {
  const qreal x = place.x();
  constexpr int kMostNotes = 6;
  constexpr qreal kReach = 6;
  QStringList notes;
  for (const ChartBand& band : data_.bands) {
    if (x >= xOf(band.span.from) - kReach && x <= xOf(band.span.to) + kReach) notes << band.label;
  }
  for (const ChartMark& mark : data_.marks) {
    if (std::abs(xOf(mark.at) - x) <= kReach)
      notes << mark.label + ", at " + session().minute(mark.at);
  }
  for (const Threshold& threshold : data_.thresholds) {
    if (std::abs(yAt(axis_.placeOf(threshold.value)) - place.y()) <= kReach)
      notes << threshold.label;
  }
  return notes.mid(0, kMostNotes).join('\n');
}

bool TimeSeriesChart::event(QEvent* event) {
  if (event->type() == QEvent::Leave || event->type() == QEvent::FocusOut)
    cursor_.moveTo(std::nullopt);
  if (event->type() != QEvent::ToolTip) return Chart::event(event);
  const auto* help = static_cast<QHelpEvent*>(event);
  QToolTip::showText(help->globalPos(), plainTooltip(notesAt(help->pos())), this);
  return true;
}

void TimeSeriesChart::mouseMoveEvent(QMouseEvent* event) {
  Chart::mouseMoveEvent(event);
  if (!data_.empty()) cursor_.moveTo(timeAt(event->position().x()));
}

void TimeSeriesChart::keyPressEvent(QKeyEvent* event) {
  const int key = event->key();
  const auto [from, to] = data_.range;
  const Time at = cursor_.time().value_or(to);
  const Duration stride = data_.step * (event->modifiers().testFlag(Qt::ShiftModifier) ? 10 : 1);
  if (key == Qt::Key_Minus) return session().zoomOut(timeAxis_);
  if (data_.empty()) return event->ignore();
  if (key == Qt::Key_Left || key == Qt::Key_Right) {
    cursor_.moveTo(std::clamp(key == Qt::Key_Left ? at - stride : at + stride, from, to));
  } else if (key == Qt::Key_Plus) {
    zoom(std::max(at - (to - from) / 4, from), std::min(at + (to - from) / 4, to));
  } else if ((key == Qt::Key_Return || key == Qt::Key_Enter) && openOnEnter_) {
    openOnEnter_(stepUnderCursor().value_or(data_.range));
  } else {
    event->ignore();
  }
}

}  // namespace tidemark::ui
