#include "ui/kit/step_slider.h"

#include <QPainter>
#include <QtEvents>
#include <algorithm>

#include "ui/kit/theme.h"

namespace tidemark::ui {

StepSlider::StepSlider(const QString& name) {
  setAccessibleName(name);
  setOrientation(Qt::Horizontal);
  setFocusPolicy(Qt::StrongFocus);
  setPageStep(3);
  setFixedHeight(2 * kInset);
  setCursor(Qt::PointingHandCursor);
}

double StepSlider::placeOfStop(int stop) const {
  return maximum() == 0 ? 0.5 : static_cast<double>(stop) / maximum();
}

int StepSlider::stopNear(double place) const {
  return qRound(std::clamp(place, 0.0, 1.0) * maximum());
}

void StepSlider::paintEvent(QPaintEvent* /*event*/) {
  if (!isEnabled()) return;
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  const auto spotOf = [this](double place) {
    return QPointF(kInset + place * (width() - 2 * kInset), height() / 2.0);
  };
  const QPointF handle = spotOf(placeOfStop(value()));
  painter.setPen(QPen(colorOf(Surface::ControlLine), 4, Qt::SolidLine, Qt::RoundCap));
  painter.drawLine(spotOf(0), spotOf(1));
  painter.setPen(QPen(colorOf(Tone::Accent), 4, Qt::SolidLine, Qt::RoundCap));
  painter.drawLine(spotOf(0), handle);
  painter.setPen(Qt::NoPen);
  painter.setBrush(colorOf(Surface::Card));
  for (int stop = 1; stop < maximum(); ++stop) painter.drawEllipse(spotOf(placeOfStop(stop)), 1, 1);
  if (hasFocus()) {
    painter.setBrush(washOf(Tone::Accent, 0.35F));
    painter.drawEllipse(handle, kInset - 1, kInset - 1);
  }
  painter.setPen(QPen(colorOf(Surface::Card), 2));
  painter.setBrush(colorOf(Tone::Accent));
  painter.drawEllipse(handle, kGap, kGap);
}

void StepSlider::mousePressEvent(QMouseEvent* event) {
  mouseMoveEvent(event);
}

void StepSlider::mouseMoveEvent(QMouseEvent* event) {
  if (!event->buttons().testFlag(Qt::LeftButton)) return;
  setValue(stopNear((event->position().x() - kInset) / (width() - 2 * kInset)));
}

// The page scrolls past it.
void StepSlider::wheelEvent(QWheelEvent* event) {
  event->ignore();
}

}  // namespace tidemark::ui
