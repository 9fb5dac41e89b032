#include "ui/charts/plot.h"

#include <QToolTip>
#include <QtEvents>
#include <algorithm>

#include "ui/kit/painting.h"
#include "ui/kit/theme.h"

namespace tidemark::ui {
namespace {

// The same for every chart, so that times line up from one to the next.
constexpr QMarginsF kGutters(68, 9, 20, 24);
constexpr int kRoomForValueTick = 24;
constexpr int kRoomForDecade = 18;
constexpr int kRoomForTimeTick = 64;
constexpr int kShortestDrag = 6;
constexpr int kTagHeight = 18;
constexpr Duration kNarrowestZoom = 6 * kSampleSpan;

void paintUpright(QPainter& painter, qreal x, const QRectF& area, const QColor& color) {
  painter.fillRect(QRect(qRound(x), qRound(area.top()), 1, qRound(area.height())), color);
}

}  // namespace

Plot::Plot(Session& session, ChartCursor& cursor, TimeAxis timeAxis)
    : session_(session), cursor_(cursor), timeAxis_(timeAxis), layer_(*chart()) {
  setRenderHint(QPainter::Antialiasing);
  setViewportUpdateMode(FullViewportUpdate);
  setFocusPolicy(Qt::TabFocus);
  setContextMenuPolicy(Qt::NoContextMenu);
  setInteractive(false);
  setAcceptDrops(false);
  setMouseTracking(true);
  viewport()->setMouseTracking(true);
  viewport()->setCursor(Qt::CrossCursor);
  connect(&cursor, &ChartCursor::moved, viewport(), qOverload<>(&QWidget::update));
  connect(&Theme::instance(), &Theme::changed, this, &Plot::layOut);
}

void Plot::setData(ChartData data) {
  data_ = std::move(data);
  placeholder_ = "No data in this time range";
  layOut();
}

void Plot::setPlaceholder(const QString& text) {
  setData({});
  placeholder_ = text;
}

void Plot::layOut() {
  std::vector<double> values;
  for (const ChartSeries& series : data_.series) {
    for (const ChartPoint& point : series.points)
      values.push_back(data_.extentOf(series, point).second);
  }
  for (const Threshold& threshold : data_.thresholds) values.push_back(threshold.value);
  const int room = data_.scale == Scale::Linear ? kRoomForValueTick : kRoomForDecade;
  const int mostTicks = static_cast<int>(area().height()) / room + 1;
  axis_ = ValueAxis(values, data_.unit, data_.scale, mostTicks);
  layer_.setArea(area());
  layer_.show(data_, axis_);
  viewport()->update();
}

QRectF Plot::area() const {
  return QRectF(rect()).marginsRemoved(kGutters);
}

qreal Plot::xOf(Time time) const {
  return area().left() + placeOf(time, data_.range) * area().width();
}

qreal Plot::yOf(double value) const {
  return area().bottom() - axis_.placeOf(value) * area().height();
}

Time Plot::timeAt(qreal x) const {
  return timeAtPlace((x - area().left()) / area().width(), data_.range);
}

QString Plot::cursorText() const {
  const Time time = *cursor_.time();
  if (data_.range.to - data_.range.from > std::chrono::hours(24)) return session_.minute(time);
  return session_.timeOfDay(time).chopped(data_.step < std::chrono::minutes(1) ? 0 : 3);
}

QRect Plot::cursorTag() const {
  if (!cursor_.time()) return {};
  const int tagWidth = widthOf({.text = cursorText(), .strong = true}) + kGap;
  const int left = std::min(qRound(xOf(*cursor_.time())) - tagWidth / 2, width() - tagWidth - 2);
  return {left, qRound(area().bottom()) + 4, tagWidth, kTagHeight};
}

void Plot::drawBackground(QPainter* painter, const QRectF& exposed) {
  painter->fillRect(exposed, colorOf(Surface::Card));
  if (data_.empty()) {
    painter->setFont(textFont());
    painter->setPen(colorOf(Tone::Muted));
    painter->drawText(rect().adjusted(0, 0, 0, -kPadding), Qt::AlignCenter, placeholder_);
    return;
  }
  paintBands(*painter);
  const QRect plot = area().toRect();
  for (const Tick& tick : axis_.ticks()) {
    const int y = qRound(area().bottom() - tick.place * area().height());
    painter->fillRect(
        plot.left(), y, plot.width(), 1,
        colorOf(tick.place == axis_.placeOf(0) ? Surface::ControlLine : Surface::Line));
    paintCell(*painter, {0, y - kGap, plot.left() - kGap, 2 * kGap}, {tick.label, Tone::Muted},
              Qt::AlignRight);
  }
  paintTimeAxis(*painter);
}

void Plot::paintTimeAxis(QPainter& painter) const {
  const int mostTicks = static_cast<int>(area().width()) / kRoomForTimeTick;
  for (const Tick& tick : timeTicks(data_.range, session_.zone(), mostTicks)) {
    const qreal x = area().left() + tick.place * area().width();
    paintUpright(painter, x, area(), washOf(Tone::Muted, 0.1F));
    const Cell label{tick.label, Tone::Muted};
    const int labelWidth = widthOf(label);
    const QRect place(std::min(qRound(x) - labelWidth / 2, width() - labelWidth - 2),
                      qRound(area().bottom()) + 4, labelWidth, kTagHeight);
    if (!place.intersects(cursorTag())) paintCell(painter, place, label);
  }
}

void Plot::drawForeground(QPainter* painter, const QRectF& /*exposed*/) {
  if (hasFocus()) paintBox(*painter, rect(), Qt::transparent, colorOf(Tone::Accent), 4);
  if (data_.empty()) return;
  for (const SeriesLayer::Dot& dot : layer_.dots()) {
    const QPointF offset(dot.place.x() * area().width(), -dot.place.y() * area().height());
    paintShape(*painter, area().bottomLeft() + offset, ui::Shape::Dot, dot.tone, 3.5);
  }
  for (const Threshold& threshold : data_.thresholds) paintThreshold(*painter, threshold);
  paintMarks(*painter);
  paintCursor(*painter);
}

void Plot::paintBands(QPainter& painter) const {
  for (const ChartBand& band : data_.bands) {
    const qreal left = std::max(xOf(band.span.from), area().left());
    const qreal right = std::min(xOf(band.span.to), area().right());
    QRectF place(left, area().top(), std::max(right - left, 2.0), area().height());
    painter.fillRect(place, washOf(Tone::Warning, 0.09F));
    place.setHeight(2);
    painter.fillRect(place, inkOf(Tone::Warning));
    paintShape(painter, place.topLeft(), ui::Shape::Triangle, Tone::Warning, 7);
  }
}

void Plot::paintThreshold(QPainter& painter, const Threshold& threshold) const {
  const qreal y = qRound(yOf(threshold.value)) + 0.5;
  painter.setPen(QPen(inkOf(threshold.tone), 1, Qt::DashLine));
  painter.drawLine(QLineF(area().left(), y, area().right(), y));
  // Among several series a label would hide some, so it is left to the legend and the tooltip.
  if (data_.series.size() > 1) return;
  const Cell label{threshold.label, threshold.tone};
  const int top = qRound(y) + (y - area().top() > kPadding ? -kPadding - 1 : 1);
  const QRect place(qRound(area().left()) + 4, top, widthOf(label), kPadding);
  QColor veil = colorOf(Surface::Card);
  veil.setAlphaF(0.85F);
  painter.fillRect(place.adjusted(-2, 1, 2, -1), veil);
  paintCell(painter, place, label);
}

void Plot::paintMarks(QPainter& painter) const {
  // Many marks would hide the data behind their lines, and each other.
  const bool few = std::ssize(data_.marks) <= static_cast<int>(area().width()) / 24;
  qreal lastX = 0;
  for (const ChartMark& mark : data_.marks) {
    const qreal x = qRound(xOf(mark.at)) + 0.5;
    if (x - lastX < kGap) continue;
    lastX = x;
    painter.setPen(QPen(washOf(Tone::Muted, 0.6F), 1, Qt::DotLine));
    if (few) painter.drawLine(QLineF(x, area().top(), x, area().bottom()));
    paintShape(painter, {x, area().top()}, ui::Shape::Diamond, Tone::Muted, few ? 6 : 4);
  }
}

void Plot::paintCursor(QPainter& painter) const {
  if (!cursor_.time()) return;
  const Time time = *cursor_.time();
  if (dragStart_) {
    QColor wash = colorOf(Tone::Accent);
    wash.setAlphaF(0.2F);
    const QPointF corner(xOf(*dragStart_), area().top());
    painter.fillRect(QRectF(corner, QPointF(xOf(time), area().bottom())).normalized(), wash);
  }
  paintUpright(painter, xOf(time), area(), washOf(Tone::Text, 0.7F));
  for (const ChartSeries& series : data_.series) {
    if (const ChartPoint* point = data_.pointNear(series, time);
        point != nullptr && !series.isBars()) {
      paintShape(painter, {xOf(data_.middleOf(*point)), yOf(point->value)}, ui::Shape::Dot,
                 series.tone, 6);
    }
  }
  const QColor tag = washOf(Tone::Muted, 0.25F);
  paintBox(painter, cursorTag(), tag, tag, 3);
  paintCell(painter, cursorTag().adjusted(kGap / 2, 0, 0, 0),
            {.text = cursorText(), .strong = true});
}

QString Plot::notesAt(QPoint place) const {
  const qreal x = place.x();
  constexpr int kMostNotes = 6;
  constexpr qreal kReach = 6;
  QStringList notes;
  for (const ChartBand& band : data_.bands) {
    if (x >= xOf(band.span.from) - kReach && x <= xOf(band.span.to) + kReach) notes << band.label;
  }
  for (const ChartMark& mark : data_.marks) {
    if (std::abs(xOf(mark.at) - x) <= kReach)
      notes << mark.label + ", at " + session_.minute(mark.at);
  }
  for (const Threshold& threshold : data_.thresholds) {
    if (std::abs(yOf(threshold.value) - place.y()) <= kReach) notes << threshold.label;
  }
  return notes.mid(0, kMostNotes).join('\n');
}

bool Plot::viewportEvent(QEvent* event) {
  if (event->type() != QEvent::ToolTip) return QChartView::viewportEvent(event);
  const auto* help = static_cast<QHelpEvent*>(event);
  QToolTip::showText(help->globalPos(), plainTooltip(notesAt(help->pos())), this);
  return true;
}

void Plot::resizeEvent(QResizeEvent* event) {
  QChartView::resizeEvent(event);
  layOut();
}

void Plot::zoom(Time from, Time to) {
  const Duration margin = std::max(kNarrowestZoom - (to - from), Duration()) / 2;
  const Duration grain =
      to - from < std::chrono::minutes(10) ? kSampleSpan : std::chrono::minutes(1);
  session_.zoomTo(timeAxis_,
                  {alignDown(from - margin, grain), alignDown(to + margin + grain / 2, grain)});
}

void Plot::mousePressEvent(QMouseEvent* event) {
  if (event->button() == Qt::LeftButton && !data_.empty())
    dragStart_ = timeAt(event->position().x());
}

void Plot::mouseMoveEvent(QMouseEvent* event) {
  if (!data_.empty()) cursor_.moveTo(timeAt(event->position().x()));
}

void Plot::mouseReleaseEvent(QMouseEvent* event) {
  const std::optional<Time> start = std::exchange(dragStart_, std::nullopt);
  const qreal x = event->position().x();
  if (!start || std::abs(x - xOf(*start)) < kShortestDrag) return;
  cursor_.moveTo(std::nullopt);
  zoom(std::min(*start, timeAt(x)), std::max(*start, timeAt(x)));
}

void Plot::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
  session_.zoomOut(timeAxis_);
}

void Plot::keyPressEvent(QKeyEvent* event) {
  const TimeRange range = data_.range;
  const Duration length = range.to - range.from;
  const Time at = cursor_.time().value_or(range.to);
  const Duration stride = data_.step * (event->modifiers().testFlag(Qt::ShiftModifier) ? 10 : 1);
  if (event->key() == Qt::Key_Minus) {
    session_.zoomOut(timeAxis_);
  } else if (data_.empty()) {
    event->ignore();
  } else if (event->key() == Qt::Key_Left || event->key() == Qt::Key_Right) {
    const Time moved = event->key() == Qt::Key_Left ? at - stride : at + stride;
    cursor_.moveTo(std::clamp(moved, range.from, range.to));
  } else if (event->key() == Qt::Key_Plus) {
    zoom(std::max(at - length / 4, range.from), std::min(at + length / 4, range.to));
  } else {
    QWidget::keyPressEvent(event);  // NOLINT(bugprone-parent-virtual-call): the view would scroll
  }
}

// The wheel scrolls the page.
void Plot::wheelEvent(QWheelEvent* event) {
  event->ignore();
}

void Plot::leaveEvent(QEvent* /*event*/) {
  cursor_.moveTo(std::nullopt);
}

void Plot::focusOutEvent(QFocusEvent* event) {
  QChartView::focusOutEvent(event);
  cursor_.moveTo(std::nullopt);
  viewport()->update();
}

}  // namespace tidemark::ui
