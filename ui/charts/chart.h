#pragma once

#include <QMenu>
#include <QPushButton>

#include "ui/charts/chart_cursor.h"
#include "ui/models/chart_data.h"
#include "ui/models/session.h"
#include "ui/widgets/card.h"

namespace tidemark::ui {

class Plot;

// A card with a chart over time. Its legend reads the values under the cursor, or else the latest.
// Dragging zooms the session's time range and a double click goes back; with the keyboard, the
// arrows move the cursor, + and - zoom, and Enter opens what is under the cursor.
class Chart : public Card {
  Q_OBJECT

 public:
  Chart(Session& session, ChartCursor& cursor);

  [[nodiscard]] const ChartData& data() const;
  void setData(ChartData data);
  // Shows this in place of any data.
  void setPlaceholder(const QString& text);
  // A sentence or two on what it measures, for a tooltip.
  void setExplanation(const QString& text);
  [[nodiscard]] QMenu* menu() const { return menu_; }
  // Adds "`text` at 10:32" for the step under the cursor and "`text` in this range" to the menu.
  // Enter does the first that was added.
  void addOpener(const QString& text, const std::function<void(TimeRange)>& open);
  // Goes to the right of the header, before the menu's button.
  void addControl(QWidget* control);

  struct LegendItem {
    QString name;
    QString value;
    Tone tone;
    Stroke stroke = Stroke::Line;
  };
  [[nodiscard]] std::vector<LegendItem> legend() const;

  // As CSV if the name ends in .csv, and otherwise as PNG.
  void save(const QString& path);

 Q_SIGNALS:
  void failed(const QString& message);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void contextMenuEvent(QContextMenuEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  void askToSave(const QString& suffix);
  [[nodiscard]] std::optional<TimeRange> stepUnderCursor() const;

  const Session& session_;
  ChartCursor& cursor_;
  Plot* plot_;
  QMenu* menu_ = new QMenu(this);
  QPushButton* more_;
  std::function<void(TimeRange)> openOnEnter_;
  Query saving_;
};

}  // namespace tidemark::ui
