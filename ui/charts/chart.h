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
// arrows move the cursor and + and - zoom.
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

  struct LegendItem {
    QString name;
    QString value;
    Tone tone;
  };
  [[nodiscard]] std::vector<LegendItem> legend() const;

  // As CSV if the name ends in .csv, and otherwise as PNG.
  void save(const QString& path);

 Q_SIGNALS:
  void failed(const QString& message);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void contextMenuEvent(QContextMenuEvent* event) override;

 private:
  void askToSave(const QString& suffix);

  ChartCursor& cursor_;
  Plot* plot_;
  QMenu* menu_ = new QMenu(this);
  QPushButton* more_;
  Query saving_;
};

}  // namespace tidemark::ui
