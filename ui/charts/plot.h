#pragma once

#include <QChartView>
#include <vector>

#include "ui/charts/chart_cursor.h"
#include "ui/charts/series_layer.h"
#include "ui/core/session.h"

namespace tidemark::ui {

// The part of a Chart that has the axes. Qt Charts draws the series. Its own axes cannot put round
// ticks in a chosen zone or line up with a neighbour's, so those are painted here.
class Plot : public QChartView {
 public:
  Plot(Session& session, ChartCursor& cursor, TimeAxis timeAxis);

  [[nodiscard]] const ChartData& data() const { return data_; }
  void setData(ChartData data);
  void setPlaceholder(const QString& text);

  QSize sizeHint() const override { return {240, 80}; }
  QSize minimumSizeHint() const override { return {200, 80}; }

 protected:
  void drawBackground(QPainter* painter, const QRectF& exposed) override;
  void drawForeground(QPainter* painter, const QRectF& exposed) override;
  bool viewportEvent(QEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void leaveEvent(QEvent* event) override;
  void focusOutEvent(QFocusEvent* event) override;

 private:
  [[nodiscard]] QRectF area() const;
  [[nodiscard]] qreal xOf(Time time) const;
  [[nodiscard]] qreal yOf(double value) const;
  [[nodiscard]] Time timeAt(qreal x) const;
  [[nodiscard]] QString cursorText() const;
  [[nodiscard]] QRect cursorTag() const;
  // The actions, alerts and limits that are marked there, a line each.
  [[nodiscard]] QString notesAt(QPoint place) const;

  void layOut();
  void zoom(Time from, Time to);
  void paintTimeAxis(QPainter& painter) const;
  void paintBands(QPainter& painter) const;
  void paintThreshold(QPainter& painter, const Threshold& threshold) const;
  void paintMarks(QPainter& painter) const;
  void paintCursor(QPainter& painter) const;

  Session& session_;
  ChartCursor& cursor_;
  TimeAxis timeAxis_;
  SeriesLayer layer_;
  ChartData data_;
  ValueAxis axis_;
  QString placeholder_ = "Loading…";
  std::optional<Time> dragStart_;
};

}  // namespace tidemark::ui
