#pragma once

#include <QPainter>
#include <vector>

#include "ui/charts/chart_data.h"

namespace tidemark::ui {

struct LegendItem {
  QString name;
  QString value;
  Tone tone = Tone::Muted;
  std::optional<Stroke> stroke;  // of a series; otherwise `shape` goes before the name
  Shape shape = Shape::None;
  bool droppable = false;  // if there is no room for it, where the others' names are shortened
};

// What fills a series' bars, and their swatch in a legend.
[[nodiscard]] QBrush brushOfBars(Stroke stroke, Tone tone);

void paintLegend(QPainter& painter, QRect row, std::vector<LegendItem> items);

}  // namespace tidemark::ui
