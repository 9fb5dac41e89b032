#pragma once

#include "ui/charts/chart_card.h"
#include "ui/charts/chart_cursor.h"
#include "ui/charts/chart_data.h"
#include "ui/core/session.h"

namespace tidemark::ui {

class Plot;

// A card with a chart over time. Its legend reads the values under the cursor, or else the latest.
// Dragging zooms the session's time range and a double click goes back; with the keyboard, the
// arrows move the cursor, + and - zoom, and Enter opens what is under the cursor.
class Chart : public ChartCard {
  Q_OBJECT

 public:
  Chart(Session& session, ChartCursor& cursor, TimeAxis axis = TimeAxis::Arrival);

  [[nodiscard]] const ChartData& data() const;
  void setData(ChartData data);
  // Where a figure beside it has the present value, the last step's would be a second one.
  void readOnlyUnderCursor() { readsLatest_ = false; }
  // Shows this in place of any data.
  void setPlaceholder(const QString& text);
  // A sentence or two on what it measures, for a tooltip.
  void setExplanation(const QString& text);
  // Adds "`text` at 10:32" for the step under the cursor and "`text` in this range" to the menu.
  // Enter does the first that was added.
  void addOpener(const QString& text, const std::function<void(TimeRange)>& open);

  struct LegendItem {
    QString name;
    QString value;
    Tone tone;
    Stroke stroke = Stroke::Line;
  };
  [[nodiscard]] std::vector<LegendItem> legend() const;

 protected:
  [[nodiscard]] std::string toCsv() const override { return data().toCsv(); }
  void paintEvent(QPaintEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  [[nodiscard]] std::optional<TimeRange> stepUnderCursor() const;

  const Session& session_;
  ChartCursor& cursor_;
  Plot* plot_;
  bool readsLatest_ = true;
  std::function<void(TimeRange)> openOnEnter_;
};

}  // namespace tidemark::ui
