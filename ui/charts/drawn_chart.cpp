#include "ui/charts/drawn_chart.h"

#include <QtEvents>
#include <algorithm>

#include "ui/kit/painting.h"

namespace tidemark::ui {

DrawnChart::DrawnChart(Session& session, const QString& title, const QString& note,
                       QMargins gutters)
    : ChartCard(title, note), session_(session), gutters_(gutters) {
  body()->addStretch();
  setMouseTracking(true);
  setFocusPolicy(Qt::TabFocus);
  connect(&Theme::instance(), &Theme::changed, this, &DrawnChart::forgetPicture);
  connect(&session, &Session::zoneChanged, this, &DrawnChart::forgetPicture);
}

void DrawnChart::setPlaceholder(const QString& text) {
  placeholder_ = text;
  setAccessibleDescription(text);
  update();
}

void DrawnChart::setNow(std::optional<Time> now) {
  if (std::exchange(now_, now) != now) update();
}

void DrawnChart::redraw(TimeRange clock) {
  clock_ = clock;
  placeholder_.clear();
  forgetPicture();
}

void DrawnChart::forgetPicture() {
  picture_ = {};
  update();
}

qreal DrawnChart::xOf(Time time) const {
  return area().left() + placeOf(time, clock_) * area().width();
}

Time DrawnChart::timeAt(qreal x) const {
  return timeAtPlace((x - area().left()) / area().width(), clock_);
}

void DrawnChart::drawValueAxis(QPainter& painter, const std::vector<Tick>& ticks) const {
  const QRect plot = area().toRect();
  for (const Tick& tick : ticks) {
    const int y = qRound(area().bottom() - tick.place * area().height());
    painter.fillRect(plot.left(), y, plot.width(), 1, colorOf(Surface::Line));
    paintCell(painter, {0, y - kGap, plot.left() - kGap, 2 * kGap}, {tick.label, Tone::Muted},
              Qt::AlignRight);
  }
}

void DrawnChart::drawAxes(QPainter& painter, const std::vector<Tick>& ticks) const {
  constexpr int kRoomForTime = 96;
  const QRect plot = area().toRect();
  drawValueAxis(painter, ticks);
  for (const Tick& tick : timeTicks(clock_, session_.zone(), plot.width() / kRoomForTime)) {
    const int x = qRound(area().left() + tick.place * area().width());
    painter.fillRect(x, plot.top(), 1, plot.height(), washOf(Tone::Muted, 0.1F));
    const Cell label{tick.label, Tone::Muted};
    paintCell(painter, {x - widthOf(label) / 2, plot.bottom() + 6, widthOf(label), kPadding},
              label);
  }
  painter.fillRect(plot.left(), plot.bottom() + 1, plot.width(), 1, colorOf(Surface::ControlLine));
}

void DrawnChart::drawCallout(QPainter& painter, QPointF anchor,
                             const std::vector<Cell>& lines) const {
  constexpr int kLine = 18;
  int widest = 0;
  for (const Cell& line : lines) widest = std::max(widest, widthOf(line));
  QRect box(anchor.toPoint() + QPoint(12, 12),
            QSize(widest + 2 * kGap, static_cast<int>(lines.size()) * kLine + kGap));
  if (box.right() > width() - kGap) box.moveRight(qRound(anchor.x()) - 12);
  if (box.bottom() > height() - kGap) box.moveBottom(height() - kGap);
  paintBox(painter, box, colorOf(Surface::Control), colorOf(Surface::ControlLine), 4);
  for (int top = box.top() + kGap / 2; const Cell& line : lines) {
    paintCell(painter, {box.left() + kGap, top, widest, kLine}, line);
    top += kLine;
  }
}

void DrawnChart::drawNow(QPainter& painter) const {
  if (!now_ || *now_ < clock_.from || *now_ > clock_.to) return;
  const QRect plot = area().toRect();
  for (const QRect& piece : QRegion(qRound(xOf(*now_)), plot.top(), 1, plot.height()) - inset()) {
    painter.fillRect(piece, washOf(Tone::Text, 0.7F));
  }
  if (!tagsNow_) return;
  const Cell time{.text = session_.timeOfDay(*now_).chopped(3), .strong = true};
  const QRect tag(qRound(xOf(*now_)) - widthOf(time) / 2 - 4, plot.top() - 18, widthOf(time) + kGap,
                  18);
  paintBox(painter, tag, washOf(Tone::Muted, 0.25F), washOf(Tone::Muted, 0.25F), 3);
  paintCell(painter, tag.adjusted(4, 0, 0, 0), time);
}

void DrawnChart::paintEvent(QPaintEvent* event) {
  ChartCard::paintEvent(event);
  QPainter painter(this);
  if (hasFocus()) paintBox(painter, rect(), Qt::transparent, colorOf(Tone::Accent));
  if (!placeholder_.isEmpty()) {
    painter.setPen(colorOf(Tone::Muted));
    painter.drawText(area(), Qt::AlignCenter | Qt::TextWordWrap, placeholder_);
    return;
  }
  if (picture_.size() != size() * devicePixelRatio()) {
    picture_ = QPixmap(size() * devicePixelRatio());
    picture_.setDevicePixelRatio(devicePixelRatio());
    picture_.fill(Qt::transparent);
    QPainter onPicture(&picture_);
    draw(onPicture);
  }
  painter.drawPixmap(0, 0, picture_);
  drawNow(painter);
  if (!pointer_) return;
  if (dragStart_) {
    QColor wash = colorOf(Tone::Accent);
    wash.setAlphaF(0.2F);
    const QRectF dragged(QPointF(*dragStart_, 0), QPointF(pointer_->x(), height()));
    painter.fillRect(dragged.normalized() & area(), wash);
  } else {
    drawPointer(painter, *pointer_);
  }
}

void DrawnChart::mousePressEvent(QMouseEvent* event) {
  if (zooms_ && placeholder_.isEmpty() && event->button() == Qt::LeftButton) {
    dragStart_ = event->position().x();
  }
}

void DrawnChart::mouseMoveEvent(QMouseEvent* event) {
  pointer_ = event->position();
  update();
}

void DrawnChart::mouseReleaseEvent(QMouseEvent* event) {
  const std::optional<qreal> start = std::exchange(dragStart_, std::nullopt);
  update();
  if (!start || std::abs(event->position().x() - *start) < kGap) return;
  const auto [from, to] = std::minmax({timeAt(*start), timeAt(event->position().x())});
  session_.zoomTo(TimeAxis::Arrival,
                  {alignDown(from, kSampleSpan), alignDown(to, kSampleSpan) + kSampleSpan});
}

void DrawnChart::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
  if (zooms_) session_.zoomOut(TimeAxis::Arrival);
}

void DrawnChart::keyPressEvent(QKeyEvent* event) {
  const bool sideways = event->key() == Qt::Key_Left || event->key() == Qt::Key_Right;
  std::vector<QPointF> places;
  if (sideways && placeholder_.isEmpty()) places = stops();
  if (places.empty()) return ChartCard::keyPressEvent(event);
  std::ranges::stable_sort(places, {}, &QPointF::x);
  const std::ptrdiff_t last = std::ssize(places) - 1;
  const std::ptrdiff_t stride = event->modifiers().testFlag(Qt::ShiftModifier) ? last / 20 + 1 : 1;
  const bool back = event->key() == Qt::Key_Left;
  const std::ptrdiff_t next = stop_ ? *stop_ + (back ? -stride : stride) : (back ? last : 0);
  stop_ = std::clamp<std::ptrdiff_t>(next, 0, last);
  pointer_ = places[*stop_];
  update();
}

void DrawnChart::focusOutEvent(QFocusEvent* /*event*/) {
  stop_.reset();
  pointer_.reset();
  update();
}

void DrawnChart::leaveEvent(QEvent* /*event*/) {
  pointer_.reset();
  update();
}

}  // namespace tidemark::ui
