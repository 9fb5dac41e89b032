#include "ui/kit/painting.h"

#include <QtMath>
#include <algorithm>

#include "ui/kit/theme.h"

namespace tidemark::ui {
namespace {

constexpr int kShapeRoom = 16;

QFont fontOf(const Cell& cell) {
  return cell.mono ? monoFont()
                   : textFont(TextSize::Small, cell.strong ? QFont::DemiBold : QFont::Normal);
}

// Qt 6.4 cannot ask a font for its tabular digits, so in text that starts with a figure each digit
// is given the width of a zero here. Columns of numbers and times then line up.
bool isFigure(const Cell& cell) {
  constexpr qsizetype kLongestFigure = 40;
  const auto isDigit = [](QChar c) { return c.isDigit(); };
  const auto isSimple = [](QChar c) { return c.unicode() < 0x80 || c.isPunct() || c == u'−'; };
  return !cell.mono && cell.text.size() <= kLongestFigure &&
         std::ranges::any_of(cell.text.left(2), isDigit) &&
         std::ranges::all_of(cell.text, isSimple);
}

qreal slotOf(QChar character, const QFontMetricsF& metrics) {
  return metrics.horizontalAdvance(character.isDigit() ? u'0' : character);
}

qreal textWidthOf(const Cell& cell, const QFontMetricsF& metrics) {
  if (!isFigure(cell)) return metrics.horizontalAdvance(cell.text);
  qreal width = 0;
  for (const QChar character : cell.text) width += slotOf(character, metrics);
  return width;
}

void paintFigure(QPainter& painter, QPointF at, const QString& text, const QFontMetricsF& metrics) {
  for (const QChar character : text) {
    const qreal slot = slotOf(character, metrics);
    painter.drawText(at + QPointF((slot - metrics.horizontalAdvance(character)) / 2, 0), character);
    at.rx() += slot;
  }
}

}  // namespace

void paintShape(QPainter& painter, QPointF centre, Shape shape, Tone tone, qreal size) {
  const qreal r = size / 2;
  const qreal wide = r * 1.25;
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.translate(centre);
  const bool outlined = shape == Shape::Ring || shape == Shape::Cross;
  painter.setPen(outlined ? QPen(inkOf(tone), size / 5.5) : QPen(Qt::NoPen));
  painter.setBrush(outlined ? QBrush() : QBrush(inkOf(tone)));
  switch (shape) {
    case Shape::None: break;
    case Shape::Dot: painter.drawEllipse(QPointF(), r, r); break;
    case Shape::Ring: painter.drawEllipse(QPointF(), r * 0.9, r * 0.9); break;
    case Shape::Square: painter.drawRoundedRect(QRectF(-r, -r, size, size), 1, 1); break;
    case Shape::Triangle:
      painter.drawPolygon(QPolygonF({{0, -wide}, {wide, r}, {-wide, r}}));
      break;
    case Shape::Diamond:
      painter.drawPolygon(QPolygonF({{0, -wide}, {wide, 0}, {0, wide}, {-wide, 0}}));
      break;
    case Shape::Cross:
      painter.scale(0.8, 0.8);
      painter.drawLines(QList<QLineF>{{-r, -r, r, r}, {-r, r, r, -r}});
      break;
  }
  painter.restore();
}

void paintCell(QPainter& painter, const QRect& rect, const Cell& cell, Qt::Alignment alignment) {
  const QFont font = fontOf(cell);
  const QFontMetricsF metrics(font);
  const int spare = rect.width() - widthOf(cell);
  qreal left = rect.left() + (alignment.testFlag(Qt::AlignRight) ? std::max(spare, 0) : 0);
  const qreal middle = QRectF(rect).center().y();
  if (cell.shape != Shape::None) {
    paintShape(painter, {left + 5, middle}, cell.shape, cell.shapeTone);
    left += kShapeRoom;
  }
  const QPointF baseline(left, qRound(middle + metrics.capHeight() / 2));
  painter.setFont(font);
  painter.setPen(colorOf(cell.tone));
  if (spare < 0) {
    painter.drawText(baseline,
                     metrics.elidedText(cell.text, cell.keepsEnd ? Qt::ElideLeft : Qt::ElideRight,
                                        rect.right() + 1 - left));
  } else if (isFigure(cell)) {
    paintFigure(painter, baseline, cell.text, metrics);
  } else {
    painter.drawText(baseline, cell.text);
  }
}

int widthOf(const Cell& cell) {
  return qCeil(textWidthOf(cell, QFontMetricsF(fontOf(cell)))) +
         (cell.shape == Shape::None ? 0 : kShapeRoom);
}

QPen limitPen(Tone tone) {
  QPen pen(inkOf(tone), 1.2);
  pen.setDashPattern({3.5, 2.5});
  return pen;
}

void paintBox(QPainter& painter, const QRect& rect, const QColor& fill, const QColor& edge,
              qreal radius) {
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(edge);
  painter.setBrush(fill);
  painter.drawRoundedRect(QRectF(rect).adjusted(0.5, 0.5, -0.5, -0.5), radius, radius);
  painter.restore();
}

}  // namespace tidemark::ui
