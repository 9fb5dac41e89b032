#include "ui/charts/scale_chart.h"

#include <algorithm>

#include "ui/kit/painting.h"

namespace tidemark::ui {

void ScaleChart::drawGrid(QPainter& painter, const std::vector<Tick>& up,
                          const std::vector<Tick>& along) const {
  const QRect plot = area().toRect();
  drawValueAxis(painter, up);
  for (int free = 0; const Tick& tick : along) {
    const int x = qRound(xAt(tick.place));
    painter.fillRect(x, plot.bottom() + 1, 1, 4, colorOf(Surface::ControlLine));
    const Cell label{tick.label, Tone::Muted};
    const QRect room(x - widthOf(label) / 2, plot.bottom() + 6, widthOf(label), kPadding);
    if (room.left() < free) continue;
    paintCell(painter, room, label);
    free = room.right() + kGap;
  }
  painter.fillRect(plot.left(), plot.bottom() + 1, plot.width(), 1, colorOf(Surface::ControlLine));
}

void ScaleChart::drawLegend(QPainter& painter, const std::vector<LegendEntry>& entries) const {
  QRect rest(kPadding, 36, width() - 2 * kPadding, kPadding);
  for (const auto& [name, text] : entries) {
    const Cell value{.text = text, .strong = true};
    if (widthOf(name) + 4 + widthOf(value) > rest.width()) return;
    paintCell(painter, rest, name);
    rest.setLeft(rest.left() + widthOf(name) + 4);
    paintCell(painter, rest, value);
    rest.setLeft(rest.left() + widthOf(value) + 12);
  }
}

void ScaleChart::drawMarks(QPainter& painter, const std::vector<Tick>& marks) const {
  const QRect plot = area().toRect();
  std::vector<QRect> taken;
  for (const Tick& mark : marks) {
    const int x = qRound(xAt(mark.place));
    const Cell label{mark.label, Tone::Muted};
    QRect room(x - widthOf(label) / 2, plot.top() - kPadding - 4, widthOf(label), kPadding);
    room.moveRight(std::min(room.right(), width() - kGap));
    if (std::ranges::any_of(taken, [&](QRect other) { return other.intersects(room); })) continue;
    painter.fillRect(x, plot.top() - 4, 1, plot.height() + 4, washOf(Tone::Text, 0.4F));
    paintCell(painter, room, label);
    taken.push_back(room.adjusted(-4, 0, 4, 0));
  }
}

void ScaleChart::drawLimit(QPainter& painter, QLineF line, Tone tone) {
  painter.setPen(limitPen(tone));
  painter.drawLine(line);
}

}  // namespace tidemark::ui
