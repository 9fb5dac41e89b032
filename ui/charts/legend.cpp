#include "ui/charts/legend.h"

#include <algorithm>

#include "ui/kit/painting.h"
#include "ui/kit/theme.h"

namespace tidemark::ui {

namespace {

constexpr int kSwatchRoom = 12;

Cell nameCell(const LegendItem& item) {
  return {item.name, Tone::Muted, item.shape, item.tone};
}

int roomFor(const LegendItem& item) {
  return (item.stroke ? kSwatchRoom : 0) + widthOf(nameCell(item)) + 4 +
         widthOf({.text = item.value, .strong = true});
}

void paintSwatch(QPainter& painter, QPoint at, Stroke stroke, Tone tone) {
  if (stroke == Stroke::Line) {
    painter.fillRect(at.x(), at.y(), kGap, 3, inkOf(tone));
  } else if (stroke == Stroke::Dashes) {
    for (const int x : {0, 5}) painter.fillRect(at.x() + x, at.y(), 3, 2, inkOf(tone));
  } else {
    painter.fillRect(at.x(), at.y() - 4, kGap + 1, 10, brushOfBars(stroke, tone));
  }
}

// Shortens the longest names, so that every value is in sight.
void fit(std::vector<LegendItem>& items, int room) {
  const auto overflows = [&] {
    int needed = -kGap;
    for (const LegendItem& item : items) needed += roomFor(item) + kGap;
    return needed > room;
  };
  while (!items.empty() && items.back().droppable && overflows()) items.pop_back();
  while (!items.empty() && overflows()) {
    QString& name = std::ranges::max_element(items, {}, [](const auto& item) {
                      return item.name.size();
                    })->name;
    if (name.size() <= 4) break;
    name = name.chopped(2) + '.';
  }
}

}  // namespace

QBrush brushOfBars(Stroke stroke, Tone tone) {
  if (stroke != Stroke::HatchedBars) return washOf(tone, 0.7F);
  constexpr int kTile = 6;
  QImage tile(kTile, kTile, QImage::Format_RGB32);
  tile.fill(washOf(tone, 0.2F));
  for (int at = 0; at < 2 * kTile; ++at) {
    tile.setPixelColor((at / 2 + at % 2) % kTile, kTile - 1 - at / 2, washOf(tone, 0.8F));
  }
  return tile;
}

void paintLegend(QPainter& painter, QRect row, std::vector<LegendItem> items) {
  fit(items, row.width());
  const auto put = [&](const Cell& cell, int after) {
    if (row.width() > 0) paintCell(painter, row, cell);
    row.setLeft(row.left() + widthOf(cell) + after);
  };
  for (const LegendItem& item : items) {
    if (item.stroke) {
      paintSwatch(painter, {row.left(), row.center().y()}, *item.stroke, item.tone);
      row.setLeft(row.left() + kSwatchRoom);
    }
    put(nameCell(item), 4);
    put({.text = item.value, .strong = true}, kGap);
  }
}

}  // namespace tidemark::ui
