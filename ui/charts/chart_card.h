#pragma once

#include <QMenu>
#include <QPushButton>
#include <string>

#include "ui/core/query.h"
#include "ui/kit/card.h"

namespace tidemark::ui {

// A card with a chart in it, and a menu that saves the chart.
class ChartCard : public Card {
  Q_OBJECT

 public:
  [[nodiscard]] QMenu* menu() const { return menu_; }
  // Goes to the right of the header, before the menu's button.
  void addControl(QWidget* control);
  // As CSV if the name ends in .csv, and otherwise as PNG.
  void save(const QString& path);

 Q_SIGNALS:
  void failed(const QString& message);

 protected:
  explicit ChartCard(const QString& title = {}, const QString& note = {});

  [[nodiscard]] virtual std::string toCsv() const = 0;
  void contextMenuEvent(QContextMenuEvent* event) override;

 private:
  void askToSave(const QString& suffix);

  QMenu* menu_ = new QMenu(this);
  QPushButton* more_;
  Query saving_;
};

}  // namespace tidemark::ui
