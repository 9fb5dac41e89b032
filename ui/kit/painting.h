#pragma once

#include <QPainter>

#include "ui/core/cell.h"

// What tables, labels and charts draw alike.

namespace tidemark::ui {

void paintShape(QPainter& painter, QPointF centre, Shape shape, Tone tone, qreal size = 8);

// Its shape, then its text, which ends in an ellipsis if it does not fit.
void paintCell(QPainter& painter, const QRect& rect, const Cell& cell,
               Qt::Alignment alignment = Qt::AlignLeft);
[[nodiscard]] int widthOf(const Cell& cell);

// The dashes of a limit in a drawn chart.
[[nodiscard]] QPen limitPen(Tone tone);

// A rounded box with a crisp edge, inside `rect`.
void paintBox(QPainter& painter, const QRect& rect, const QColor& fill, const QColor& edge,
              qreal radius = 6);

}  // namespace tidemark::ui
