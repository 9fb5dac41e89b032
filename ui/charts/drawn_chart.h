#pragma once

#include "ui/charts/axis.h"
#include "ui/charts/chart_card.h"
#include "ui/core/session.h"

namespace tidemark::ui {

// A card with a chart along the clock that is not a set of sampled lines, and so paints itself. Qt
// Charts would make an object of each of its thousands of marks.
class DrawnChart : public ChartCard {
  Q_OBJECT

 public:
  // Shows this in place of the chart, until there is data again.
  void setPlaceholder(const QString& text);
  // Marks the present with a line. None removes it.
  void setNow(std::optional<Time> now);
  // Lets a drag zoom the session's time range, and a double click go back.
  void allowZooming() { zooms_ = true; }

 protected:
  // `gutters` is the room around the plot.
  DrawnChart(Session& session, const QString& title, const QString& note, QMargins gutters);

  // Everything but the present and the pointer. It is kept until redraw() or a change of size,
  // theme or zone.
  virtual void draw(QPainter& painter) const = 0;
  virtual void drawPointer(QPainter& /*painter*/, QPointF /*pointer*/) const {}
  // The places that the arrow keys point at.
  [[nodiscard]] virtual std::vector<QPointF> stops() const { return {}; }
  // What the line of the present passes behind.
  [[nodiscard]] virtual QRect inset() const { return {}; }
  void redraw(TimeRange clock);
  // Writes the present above its line.
  void tagNow() { tagsNow_ = true; }

  [[nodiscard]] const Session& session() const { return session_; }
  [[nodiscard]] TimeRange clock() const { return clock_; }
  [[nodiscard]] QRectF area() const { return rect().marginsRemoved(gutters_); }
  [[nodiscard]] qreal xOf(Time time) const;
  void drawValueAxis(QPainter& painter, const std::vector<Tick>& ticks) const;
  // The grid, with `ticks` up the left and the clock along the bottom.
  void drawAxes(QPainter& painter, const std::vector<Tick>& ticks) const;
  // A few lines in a box beside `anchor`.
  void drawCallout(QPainter& painter, QPointF anchor, const std::vector<Cell>& lines) const;

  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void focusOutEvent(QFocusEvent* event) override;
  void leaveEvent(QEvent* event) override;

 private:
  void forgetPicture();
  void drawNow(QPainter& painter) const;
  [[nodiscard]] Time timeAt(qreal x) const;

  Session& session_;
  QMargins gutters_;
  QString placeholder_ = "Loading…";
  TimeRange clock_;
  QPixmap picture_;
  std::optional<Time> now_;
  std::optional<QPointF> pointer_;
  std::optional<std::ptrdiff_t> stop_;  // that the keys have reached
  std::optional<qreal> dragStart_;
  bool tagsNow_ = false;
  bool zooms_ = false;
};

}  // namespace tidemark::ui
