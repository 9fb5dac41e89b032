#include "ui/kit/label.h"

#include <QHelpEvent>
#include <QStyle>
#include <QToolTip>

#include "ui/kit/painting.h"

namespace tidemark::ui {

Label::Label(const QString& text, Tone tone, TextSize size, QFont::Weight weight) {
  setTextFormat(Qt::PlainText);
  setTextInteractionFlags(Qt::TextSelectableByMouse);
  setFocusPolicy(Qt::NoFocus);
  setFont(textFont(size, weight));
  setText(text);
  setTone(tone);
}

void Label::setTone(Tone tone) {
  if (std::exchange(tone_, tone) == tone) return;
  setProperty("tone", static_cast<int>(tone));
  style()->unpolish(this);
  style()->polish(this);
}

QSize Label::minimumSizeHint() const {
  const QSize whole = QLabel::minimumSizeHint();
  return {std::min(whole.width(), 3 * kGap), whole.height()};
}

int Label::heightForWidth(int width) const {
  constexpr qsizetype kMostWidths = 32;
  if (std::exchange(measured_, text()) != text() || heights_.size() > kMostWidths) heights_.clear();
  if (!heights_.contains(width)) heights_.insert(width, QLabel::heightForWidth(width));
  return heights_.value(width);
}

bool Label::isCut() const {
  return !wordWrap() && sizeHint().width() > width();
}

bool Label::event(QEvent* event) {
  for (const QEvent::Type change :
       {QEvent::FontChange, QEvent::StyleChange, QEvent::ContentsRectChange}) {
    if (event->type() == change) heights_.clear();
  }
  if (event->type() != QEvent::ToolTip || !isCut()) return QLabel::event(event);
  QToolTip::showText(static_cast<QHelpEvent*>(event)->globalPos(), plainTooltip(text()), this);
  return true;
}

void Label::paintEvent(QPaintEvent* event) {
  if (!isCut()) {
    QLabel::paintEvent(event);
    return;
  }
  QPainter painter(this);
  painter.setPen(colorOf(tone_));
  painter.drawText(contentsRect(), static_cast<int>(alignment()),
                   fontMetrics().elidedText(text(), Qt::ElideRight, contentsRect().width()));
}

StatusLabel::StatusLabel(const Cell& cell, Look look) : look_(look) {
  setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);
  setCell(cell);
}

void StatusLabel::setCell(const Cell& cell) {
  if (std::exchange(cell_, cell) == cell) return;
  setAccessibleName(cell.text);
  updateGeometry();
  update();
}

QSize StatusLabel::sizeHint() const {
  return look_ == Look::Pill ? QSize(widthOf(cell_) + 2 * kGap, 24) : QSize(widthOf(cell_), 16);
}

void StatusLabel::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  const int inset = look_ == Look::Pill ? kGap : 0;
  if (look_ == Look::Pill) {
    paintBox(painter, rect(), washOf(cell_.shapeTone), washOf(cell_.shapeTone), 4);
  }
  paintCell(painter, rect().adjusted(inset, 0, -inset, 0), cell_);
}

}  // namespace tidemark::ui
