#pragma once

#include <QTableView>
#include <vector>

#include "ui/core/paged_model.h"

namespace tidemark::ui {

// Shows a PagedModel. Whole rows are selected, a click on a header sorts if its column can, and
// Ctrl+C or the context menu copies. With no rows it says that it is loading, empty or has failed.
// Enter and a double click emit activated(). Actions added with addAction() join the context menu.
class TableView : public QTableView {
  Q_OBJECT

 public:
  static constexpr int kRowHeight = 25;
  static constexpr int kHeaderHeight = 32;

  // `name` is what a screen reader says.
  TableView(PagedModel* model, const QString& name);

  void setEmptyText(const QString& headline, const QString& hint = {});
  void setRowHeight(int height);
  // Makes the first column's title look like a card's, for a table that fills an untitled card.
  void useFirstTitleAsHeading();
  // Around a cell's text. The outer columns line up with a card's padding.
  [[nodiscard]] QMargins cellMargins(int column) const;
  // Room before the first column's text and title, for a subclass to paint in.
  [[nodiscard]] int indent() const { return indent_; }
  // What stands in place of the rows; empty if there are some.
  [[nodiscard]] QString placeholder() const;

  // From top to bottom.
  [[nodiscard]] std::vector<Page> selectedRanges() const;
  [[nodiscard]] std::int64_t selectedCount() const;
  void copySelection();

 Q_SIGNALS:
  // The selection has changed, or the rows under it may have.
  void selectionUpdated();

 protected:
  void setIndent(int pixels) { indent_ = pixels; }

  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void contextMenuEvent(QContextMenuEvent* event) override;

 private:
  void sortOrRestore(int column, Qt::SortOrder order);
  void shareWidth();

  PagedModel* model_;
  QString emptyHeadline_ = "Nothing to show";
  QString emptyHint_;
  int indent_ = 0;
  int sortedColumn_ = -1;
  Qt::SortOrder sortedOrder_ = Qt::AscendingOrder;
};

}  // namespace tidemark::ui
