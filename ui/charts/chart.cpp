#include "ui/charts/chart.h"

#include <QBuffer>
#include <QtEvents>
#include <algorithm>

#include "ui/core/saving.h"
#include "ui/kit/controls.h"
#include "ui/kit/file_dialogs.h"
#include "ui/kit/painting.h"

namespace tidemark::ui {

Chart::Chart(Session& session, const QString& title, const QString& note, QMargins gutters)
    : Card(title, note),
      session_(session),
      gutters_(gutters),
      more_(iconButton("more", "Chart actions")) {
  more_->setMenu(menu_);
  header()->addWidget(more_);
  header()->setContentsMargins(kPadding - 1, 4, kGap, 2);
  menu_->addAction("Save as PNG…", this, [this] { askToSave("png"); });
  menu_->addAction("Save as CSV…", this, [this] { askToSave("csv"); });
  body()->addStretch();
  setMouseTracking(true);
  setFocusPolicy(Qt::TabFocus);
  connect(&Theme::instance(), &Theme::changed, this, &Chart::forgetPicture);
  connect(&session, &Session::zoneChanged, this, &Chart::forgetPicture);
}

void Chart::addControl(QWidget* control) {
  header()->insertWidget(header()->indexOf(more_), control);
}

void Chart::askToSave(const QString& suffix) {
  askForFileToSave(this, "Save the chart", suffix.toUpper() + " (*." + suffix + ')',
                   accessibleName().toLower().remove(',').replace(' ', '-'), suffix,
                   [this](const QString& path) { save(path); });
}

void Chart::save(const QString& path) {
  QBuffer content;
  if (path.endsWith(".csv", Qt::CaseInsensitive)) {
    content.setData(QByteArray::fromStdString(toCsv()));
  } else {
    grab().save(&content, "PNG");
  }
  saving_.refresh([path, bytes = content.data()] { return saveFile(path, bytes); },
                  [](const QString&) {}, [this](const QString& why) { Q_EMIT failed(why); });
}

void Chart::allowZooming(TimeAxis axis) {
  zooms_ = axis;
  auto* back = new QAction("Zoom out", this);
  menu_->insertAction(menu_->actions().front(), back);
  connect(back, &QAction::triggered, this, [this, axis] { session_.zoomOut(axis); });
  connect(menu_, &QMenu::aboutToShow, back,
          [this, back, axis] { back->setEnabled(session_.zoomed(axis)); });
}

void Chart::zoom(Time from, Time to) {
  constexpr Duration kNarrowest = 6 * kSampleSpan;
  if (!zooms_) return;
  const Duration margin = std::max(kNarrowest - (to - from), Duration()) / 2;
  const Duration grain =
      to - from < std::chrono::minutes(10) ? kSampleSpan : std::chrono::minutes(1);
  session_.zoomTo(*zooms_,
                  {alignDown(from - margin, grain), alignDown(to + margin + grain / 2, grain)});
}

void Chart::setPlaceholder(const QString& text) {
  placeholder_ = text;
  setAccessibleDescription(text);
  update();
}

void Chart::setNow(std::optional<Time> now) {
  if (std::exchange(now_, now) != now) update();
}

void Chart::redraw(TimeRange range) {
  range_ = range;
  placeholder_.clear();
  forgetPicture();
}

void Chart::forgetPicture() {
  picture_ = {};
  update();
}

QRectF Chart::area() const {
  QRect room = rect();
  room.setTop(header()->parentWidget()->geometry().bottom() + 1);
  for (int at = 0; at < body()->count(); ++at) {
    const QWidget* under = body()->itemAt(at)->widget();
    if (under != nullptr && under->isVisible())
      room.setBottom(std::min(room.bottom(), under->y() - 1));
  }
  return room.marginsRemoved(gutters_);
}

Time Chart::timeAt(qreal x) const {
  return timeAtPlace((x - area().left()) / area().width(), range_);
}

std::vector<Tick> Chart::ticksOfRange() const {
  constexpr int kRoomForTime = 64;
  return timeTicks(range_, session_.zone(), static_cast<int>(area().width()) / kRoomForTime);
}

void Chart::paintAxes(QPainter& painter, const Drawing& drawing) {
  const QRect plot = area().toRect();
  for (const Tick& tick : drawing.up) {
    const int y = qRound(yAt(tick.place));
    painter.fillRect(plot.left(), y, plot.width(), 1, colorOf(Surface::Line));
    paintCell(painter, {0, y - kGap, plot.left() - kGap, 2 * kGap}, {tick.label, Tone::Muted},
              Qt::AlignRight);
  }
  bottomLabels_.clear();
  for (const Tick& tick : drawing.along) {
    const int x = qRound(xAt(tick.place));
    painter.fillRect(x, plot.top(), 1, plot.height(), washOf(Tone::Muted, 0.1F));
    const Cell label{tick.label, Tone::Muted};
    QRect room(x - widthOf(label) / 2, plot.bottom() + 6, widthOf(label), kPadding);
    room.moveRight(std::min(room.right(), width() - 4));
    if (!bottomLabels_.empty() && room.left() < bottomLabels_.back().right() + kGap) continue;
    paintCell(painter, room, label);
    bottomLabels_.push_back(room);
  }
  painter.fillRect(plot.left(), plot.bottom() + 1, plot.width(), 1, colorOf(Surface::ControlLine));
}

void Chart::paintUpright(QPainter& painter, Time time, const QString& text) const {
  const QRect plot = area().toRect();
  const int x = qRound(xOf(time));
  painter.fillRect(x, plot.top(), 1, plot.height(), washOf(Tone::Text, 0.7F));
  if (text.isEmpty()) return;
  const Cell label{.text = text, .strong = true};
  QRect tag(x - (widthOf(label) + kGap) / 2, plot.bottom() + 5, widthOf(label) + kGap, 18);
  tag.moveRight(std::min(tag.right(), width() - 4));
  for (const QRect& covered : bottomLabels_) {
    if (covered.intersects(tag)) painter.fillRect(covered, colorOf(Surface::Card));
  }
  paintBox(painter, tag, washOf(Tone::Muted, 0.25F), washOf(Tone::Muted, 0.25F), 3);
  paintCell(painter, tag.adjusted(kGap / 2, 0, 0, 0), label);
}

void Chart::paintFlags(QPainter& painter, const std::vector<Tick>& flags) const {
  const QRect plot = area().toRect();
  std::vector<QRect> taken;
  for (const Tick& flag : flags) {
    const int x = qRound(xAt(flag.place));
    const Cell label{flag.label, Tone::Muted};
    QRect room(x - widthOf(label) / 2, plot.top() - kPadding - 4, widthOf(label), kPadding);
    room.moveRight(std::min(room.right(), width() - kGap));
    if (std::ranges::any_of(taken, [&](QRect other) { return other.intersects(room); })) continue;
    painter.fillRect(x, plot.top() - 4, 1, plot.height() + 4, washOf(Tone::Text, 0.4F));
    paintCell(painter, room, label);
    taken.push_back(room.adjusted(-4, 0, 4, 0));
  }
}

void Chart::paintCallout(QPainter& painter, QPointF anchor, const std::vector<Cell>& lines) const {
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

void Chart::paintCursor(QPainter& painter) const {
  if (now_ && *now_ >= range_.from && *now_ <= range_.to) paintUpright(painter, *now_);
}

void Chart::paintPicture() {
  pictured_ = area();
  picture_ = QPixmap(size() * devicePixelRatio());
  picture_.setDevicePixelRatio(devicePixelRatio());
  picture_.fill(Qt::transparent);
  QPainter painter(&picture_);
  const Drawing shown = drawing();
  paintBehind(painter);
  paintAxes(painter, shown);
  series_.paint(painter, area(), shown);
  paintInFront(painter);
}

void Chart::contextMenuEvent(QContextMenuEvent* event) {
  menu_->popup(event->globalPos());
}

void Chart::paintEvent(QPaintEvent* event) {
  Card::paintEvent(event);
  QPainter painter(this);
  if (hasFocus()) paintBox(painter, rect(), Qt::transparent, colorOf(Tone::Accent));
  if (!placeholder_.isEmpty()) {
    painter.setPen(colorOf(Tone::Muted));
    painter.drawText(area(), Qt::AlignCenter | Qt::TextWordWrap, placeholder_);
    return;
  }
  if (picture_.size() != size() * devicePixelRatio() || pictured_ != area()) paintPicture();
  painter.drawPixmap(0, 0, picture_);
  const int underHeader = header()->parentWidget()->geometry().bottom();
  paintLegend(painter, {kPadding, underHeader, width() - kPadding - kGap, kPadding}, legend());
  paintCursor(painter);
  if (!pointer_) return;
  if (dragStart_) {
    QColor wash = colorOf(Tone::Accent);
    wash.setAlphaF(0.2F);
    const QRectF dragged(QPointF(*dragStart_, 0), QPointF(pointer_->x(), height()));
    painter.fillRect(dragged.normalized() & area(), wash);
  } else {
    paintPointer(painter, *pointer_);
  }
}

void Chart::mousePressEvent(QMouseEvent* event) {
  if (zooms_ && placeholder_.isEmpty() && event->button() == Qt::LeftButton) {
    dragStart_ = event->position().x();
  }
}

void Chart::mouseMoveEvent(QMouseEvent* event) {
  pointer_ = event->position();
  update();
}

void Chart::mouseReleaseEvent(QMouseEvent* event) {
  const std::optional<qreal> start = std::exchange(dragStart_, std::nullopt);
  update();
  if (!start || std::abs(event->position().x() - *start) < kGap) return;
  const auto [from, to] = std::minmax({timeAt(*start), timeAt(event->position().x())});
  zoom(from, to);
}

void Chart::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
  if (zooms_) session_.zoomOut(*zooms_);
}

void Chart::keyPressEvent(QKeyEvent* event) {
  const bool sideways = event->key() == Qt::Key_Left || event->key() == Qt::Key_Right;
  std::vector<QPointF> places;
  if (sideways && placeholder_.isEmpty()) places = stops();
  if (places.empty()) return Card::keyPressEvent(event);
  std::ranges::stable_sort(places, {}, &QPointF::x);
  const std::ptrdiff_t last = std::ssize(places) - 1;
  const std::ptrdiff_t stride = event->modifiers().testFlag(Qt::ShiftModifier) ? last / 20 + 1 : 1;
  const bool back = event->key() == Qt::Key_Left;
  const std::ptrdiff_t next = stop_ ? *stop_ + (back ? -stride : stride) : (back ? last : 0);
  stop_ = std::clamp<std::ptrdiff_t>(next, 0, last);
  pointer_ = places[*stop_];
  update();
}

void Chart::focusOutEvent(QFocusEvent* /*event*/) {
  stop_.reset();
  pointer_.reset();
  update();
}

void Chart::leaveEvent(QEvent* /*event*/) {
  pointer_.reset();
  update();
}

}  // namespace tidemark::ui
