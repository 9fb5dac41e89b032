#pragma once

#include <QMenu>
#include <QPushButton>
#include <string>

#include "ui/charts/legend.h"
#include "ui/charts/series_painter.h"
#include "ui/core/query.h"
#include "ui/core/session.h"
#include "ui/kit/card.h"

namespace tidemark::ui {

// The base of every chart: a card with a legend, axes, a pointer, zooming, and a menu that saves
// it. A kind of chart gives its Drawing, and paints its own annotations.
class Chart : public Card {
  Q_OBJECT

 public:
  [[nodiscard]] QMenu* menu() const { return menu_; }
  // Goes to the right of the header, before the menu's button.
  void addControl(QWidget* control);
  // As CSV if the name ends in .csv, and otherwise as PNG.
  void save(const QString& path);
  // Shows this in place of the chart, until there is data again.
  virtual void setPlaceholder(const QString& text);
  // Marks the present with a line. None removes it.
  void setNow(std::optional<Time> now);
  // Lets a drag zoom the session's time range, and a double click go back.
  void allowZooming(TimeAxis axis);
  [[nodiscard]] virtual std::vector<LegendItem> legend() const { return {}; }

 Q_SIGNALS:
  void failed(const QString& message);

 protected:
  // `gutters` is the room around the plot, under the header.
  Chart(Session& session, const QString& title, const QString& note, QMargins gutters);

  // These three are painted once, and kept until redraw() or a change of size, theme or zone.
  [[nodiscard]] virtual Drawing drawing() const = 0;
  virtual void paintBehind(QPainter& /*painter*/) const {}
  virtual void paintInFront(QPainter& /*painter*/) const {}
  // Painted every time. By default, the line of the present.
  virtual void paintCursor(QPainter& painter) const;
  virtual void paintPointer(QPainter& /*painter*/, QPointF /*pointer*/) const {}
  // The places that the arrow keys point at.
  [[nodiscard]] virtual std::vector<QPointF> stops() const { return {}; }
  [[nodiscard]] virtual std::string toCsv() const = 0;
  // `range` is of the bottom axis, if that is a time.
  void redraw(TimeRange range = {});
  void zoom(Time from, Time to);

  [[nodiscard]] Session& session() const { return session_; }
  [[nodiscard]] TimeRange range() const { return range_; }
  [[nodiscard]] std::optional<Time> now() const { return now_; }
  [[nodiscard]] QRectF area() const;
  // Each takes a place from 0 to 1.
  [[nodiscard]] qreal xAt(double place) const { return area().left() + place * area().width(); }
  [[nodiscard]] qreal yAt(double place) const { return area().bottom() - place * area().height(); }
  [[nodiscard]] QPointF pointAt(QPointF place) const { return {xAt(place.x()), yAt(place.y())}; }
  [[nodiscard]] qreal xOf(Time time) const { return xAt(placeOf(time, range_)); }
  [[nodiscard]] Time timeAt(qreal x) const;
  [[nodiscard]] std::vector<Tick> ticksOfRange() const;

  // A line down the plot, with `text` in a tag on the bottom axis.
  void paintUpright(QPainter& painter, Time time, const QString& text = {}) const;
  // Above the plot, with a line down through it. One that would crowd an earlier one is left out.
  void paintFlags(QPainter& painter, const std::vector<Tick>& flags) const;
  // A few lines in a box beside `anchor`.
  void paintCallout(QPainter& painter, QPointF anchor, const std::vector<Cell>& lines) const;

  void paintEvent(QPaintEvent* event) override;
  void contextMenuEvent(QContextMenuEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void focusOutEvent(QFocusEvent* event) override;
  void leaveEvent(QEvent* event) override;

 private:
  void askToSave(const QString& suffix);
  void forgetPicture();
  void paintPicture();
  void paintAxes(QPainter& painter, const Drawing& drawing);

  Session& session_;
  QMargins gutters_;
  QMenu* menu_ = new QMenu(this);
  QPushButton* more_;
  Query saving_;
  SeriesPainter series_;
  QString placeholder_ = "Loading…";
  TimeRange range_;
  QPixmap picture_;
  QRectF pictured_;  // the area() of the picture
  std::vector<QRect> bottomLabels_;
  std::optional<Time> now_;
  std::optional<TimeAxis> zooms_;
  std::optional<QPointF> pointer_;
  std::optional<std::ptrdiff_t> stop_;  // that the keys have reached
  std::optional<qreal> dragStart_;
};

}  // namespace tidemark::ui
