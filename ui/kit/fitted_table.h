#pragma once

#include <vector>

#include "ui/kit/table_view.h"

namespace tidemark::ui {

// A table whose columns follow their content, so that no figure is ever cut short. A Column's width
// is its least; one with no width holds text, and gives way first.
class FittedTable : public TableView {
  Q_OBJECT

 public:
  FittedTable(PagedModel* model, const QString& name);

  // These are left out, in this order, while there is no room for all.
  void setOptionalColumns(std::vector<int> columns);
  // It is left out whatever the room. -1: none.
  void setUnusedColumn(int column);
  // A line that stays under the rows, with a cell for each of the first columns. None removes it.
  void setTotals(std::vector<Cell> cells);
  // The height that shows so many rows without scrolling.
  [[nodiscard]] int heightFor(int rows) const;

 protected:
  void updateGeometries() override;
  void resizeEvent(QResizeEvent* event) override;
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  [[nodiscard]] bool measure();
  void fit();
  void paintTotals();

  PagedModel* model_;
  std::vector<int> optional_;
  int unused_ = -1;
  std::vector<int> wanted_;  // only grows until the rows are replaced, so that nothing jitters
  std::vector<Cell> totals_;
  QWidget* footer_ = new QWidget(this);
};

}  // namespace tidemark::ui
