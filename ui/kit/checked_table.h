#pragma once

#include "ui/kit/fitted_table.h"

namespace tidemark::ui {

// A table with a check box before each row, which adds it to the selection or takes it out, and
// one in the header for all of them.
class CheckedTable : public FittedTable {
  Q_OBJECT

 public:
  CheckedTable(PagedModel* model, const QString& name);

 protected:
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;

 private:
  bool pressedOnBox_ = false;
};

}  // namespace tidemark::ui
