#include "ui/replay/scrubber.h"

#include <QtEvents>

#include "ui/kit/painting.h"
#include "ui/kit/theme.h"

namespace tidemark::ui {
namespace {

constexpr int kScrubberSteps = 1000;
constexpr qreal kHandleRadius = 7;

}  // namespace

Scrubber::Scrubber() {
  setAccessibleName("Replay position");
  setOrientation(Qt::Horizontal);
  setRange(0, kScrubberSteps);
  setFocusPolicy(Qt::TabFocus);
  setMinimumSize(120, 32);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
  setCursor(Qt::PointingHandCursor);
}

void Scrubber::setPlace(double place) {
  if (!isSliderDown()) setValue(qRound(std::clamp(place, 0.0, 1.0) * kScrubberSteps));
}

void Scrubber::setStops(std::vector<double> places) {
  stops_ = std::move(places);
  setMinimumHeight(stops_.empty() ? 32 : 48);
  update();
}

qreal Scrubber::xOf(double place) const {
  return kGap + place * (width() - 2 * kGap);
}

// A stop draws the pointer to it, since one pixel short of it would be the step before.
double Scrubber::placeAt(qreal x) const {
  for (const double stop : stops_) {
    if (std::abs(xOf(stop) - x) <= 5) return stop;
  }
  return std::clamp((x - kGap) / (width() - 2 * kGap), 0.0, 1.0);
}

void Scrubber::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  const int middle = height() / 2;
  const qreal handle = xOf(static_cast<double>(value()) / kScrubberSteps);
  const QColor played = isEnabled() ? colorOf(Tone::Accent) : washOf(Tone::Accent, 0.5F);
  const QColor rest = colorOf(Surface::ControlLine);
  paintBox(painter, {kGap, middle - 2, width() - 2 * kGap, 4}, rest, rest, 2);
  paintBox(painter, {kGap, middle - 2, std::max(qRound(handle) - kGap, 1), 4}, played, played, 2);
  painter.setFont(textFont());
  painter.setPen(colorOf(Tone::Muted));
  for (int number = 1; const double stop : stops_) {
    const int x = qRound(xOf(stop));
    painter.fillRect(x, middle - 10, 1, 5, colorOf(Tone::Muted));
    if (stops_.size() == 1) break;
    painter.drawText(QRect(x - 10, middle - 25, 21, 15), Qt::AlignCenter,
                     QString::number(number++));
  }
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(QPen(hasFocus() ? colorOf(Tone::Accent) : colorOf(Surface::Card), 2));
  painter.setBrush(colorOf(isEnabled() ? Tone::Text : Tone::Muted));
  painter.drawEllipse(QPointF(handle, middle), kHandleRadius, kHandleRadius);
}

void Scrubber::mousePressEvent(QMouseEvent* event) {
  setSliderDown(event->button() == Qt::LeftButton);
  mouseMoveEvent(event);
}

void Scrubber::mouseMoveEvent(QMouseEvent* event) {
  if (!isSliderDown()) return;
  const double place = placeAt(event->position().x());
  setValue(qRound(place * kScrubberSteps));
  Q_EMIT dragged(place);
}

void Scrubber::mouseReleaseEvent(QMouseEvent* event) {
  if (!isSliderDown()) return;
  setSliderDown(false);
  Q_EMIT chosen(placeAt(event->position().x()));
}

void Scrubber::keyPressEvent(QKeyEvent* event) {
  switch (event->key()) {
    case Qt::Key_Left: Q_EMIT stepped(-1); break;
    case Qt::Key_Right: Q_EMIT stepped(1); break;
    case Qt::Key_Home: Q_EMIT chosen(0); break;
    case Qt::Key_End: Q_EMIT chosen(1); break;
    default: event->ignore();
  }
}

void Scrubber::wheelEvent(QWheelEvent* event) {
  event->ignore();
}

}  // namespace tidemark::ui
