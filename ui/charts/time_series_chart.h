#pragma once

#include "ui/charts/chart.h"
#include "ui/charts/chart_cursor.h"
#include "ui/charts/chart_data.h"

namespace tidemark::ui {

// Lines and bars over time. Its legend reads the values under the cursor, or else the latest. With
// the keyboard, the arrows move the cursor, + and - zoom, and Enter opens what is under the cursor.
class TimeSeriesChart : public Chart {
  Q_OBJECT

 public:
  TimeSeriesChart(Session& session, ChartCursor& cursor, TimeAxis axis = TimeAxis::Arrival);

  [[nodiscard]] const ChartData& data() const { return data_; }
  void setData(ChartData data);
  // For a chart beside a figure that already shows the present value.
  void readOnlyUnderCursor() { readsLatest_ = false; }
  void setPlaceholder(const QString& text) override;
  // A sentence or two on what it measures, for a tooltip.
  void setExplanation(const QString& text);
  // Adds "`text` at 10:32" for the step under the cursor and "`text` in this range" to the menu.
  // Enter does the first that was added.
  void addOpener(const QString& text, const std::function<void(TimeRange)>& open);
  [[nodiscard]] std::vector<LegendItem> legend() const override;

 protected:
  [[nodiscard]] Drawing drawing() const override;
  void paintBehind(QPainter& painter) const override;
  void paintInFront(QPainter& painter) const override;
  void paintCursor(QPainter& painter) const override;
  [[nodiscard]] std::string toCsv() const override { return data_.toCsv(); }

  bool event(QEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  [[nodiscard]] ValueAxis valueAxis() const;
  [[nodiscard]] std::optional<TimeRange> stepUnderCursor() const;
  // The actions, alerts and limits that are marked there, a line each.
  [[nodiscard]] QString notesAt(QPoint place) const;
  void paintThreshold(QPainter& painter, const Threshold& threshold) const;

  ChartCursor& cursor_;
  TimeAxis timeAxis_;
  ChartData data_;
  mutable ValueAxis axis_;  // of the last drawing
  bool readsLatest_ = true;
  std::function<void(TimeRange)> openOnEnter_;
};

}  // namespace tidemark::ui
