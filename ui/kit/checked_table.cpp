#include "ui/kit/checked_table.h"

#include <QAbstractButton>
#include <QHeaderView>
#include <QStyledItemDelegate>
#include <QtEvents>

#include "ui/kit/icons.h"
#include "ui/kit/painting.h"
#include "ui/kit/theme.h"

namespace tidemark::ui {
namespace {

constexpr int kCheckBoxSize = 14;
constexpr int kCheckIndent = kCheckBoxSize + kGap;
constexpr int kCheckReach = kPadding + kCheckIndent - 4;  // from the row's left edge

void paintCheckBox(QPainter& painter, const QRect& row, bool checked) {
  const QRect box(row.left() + kPadding - 1, row.center().y() - kCheckBoxSize / 2, kCheckBoxSize,
                  kCheckBoxSize);
  paintBox(painter, box, colorOf(Surface::Card),
           checked ? colorOf(Tone::Accent) : colorOf(Surface::ControlLine), 3);
  if (checked) iconOf("check", Tone::Accent).paint(&painter, box.adjusted(1, 1, -1, -1));
}

class CheckDelegate : public QStyledItemDelegate {
 public:
  explicit CheckDelegate(QAbstractItemView* view)
      : QStyledItemDelegate(view), plain_(view->itemDelegate()) {}

  void paint(QPainter* painter, const QStyleOptionViewItem& option,
             const QModelIndex& index) const override {
    plain_->paint(painter, option, index);
    paintCheckBox(*painter, option.rect, option.state.testFlag(QStyle::State_Selected));
  }

  bool helpEvent(QHelpEvent* event, QAbstractItemView* view, const QStyleOptionViewItem& option,
                 const QModelIndex& index) override {
    return plain_->helpEvent(event, view, option, index);
  }

 private:
  QAbstractItemDelegate* plain_;
};

// The keyboard has Ctrl+A, so this takes no focus.
class CheckAllButton : public QAbstractButton {
 public:
  explicit CheckAllButton(QWidget* header) : QAbstractButton(header) {
    setAccessibleName("Check every row");
    setCheckable(true);
    setFocusPolicy(Qt::NoFocus);
    setFixedSize(kCheckReach, TableView::kHeaderHeight);
  }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    paintCheckBox(painter, rect(), isChecked());
  }
};

}  // namespace

CheckedTable::CheckedTable(PagedModel* model, const QString& name) : FittedTable(model, name) {
  setIndent(kCheckIndent);
  setItemDelegateForColumn(0, new CheckDelegate(this));
  auto* all = new CheckAllButton(horizontalHeader()->viewport());
  connect(all, &QAbstractButton::clicked, this,
          [this](bool checked) { checked ? selectAll() : clearSelection(); });
  connect(this, &TableView::selectionUpdated, all, [this, all, model] {
    all->setEnabled(model->rowCount() > 0);
    all->setChecked(model->rowCount() > 0 && selectedCount() == model->rowCount());
  });
}

void CheckedTable::mousePressEvent(QMouseEvent* event) {
  const QModelIndex index = indexAt(event->pos());
  pressedOnBox_ = index.isValid() && event->button() == Qt::LeftButton &&
                  event->modifiers() == Qt::NoModifier &&
                  event->pos().x() < columnViewportPosition(0) + kCheckReach;
  if (!pressedOnBox_) return FittedTable::mousePressEvent(event);
  selectionModel()->setCurrentIndex(index, QItemSelectionModel::Toggle | QItemSelectionModel::Rows);
}

void CheckedTable::mouseMoveEvent(QMouseEvent* event) {
  if (!pressedOnBox_) FittedTable::mouseMoveEvent(event);
}

void CheckedTable::mouseReleaseEvent(QMouseEvent* event) {
  if (!std::exchange(pressedOnBox_, false)) FittedTable::mouseReleaseEvent(event);
}

// Two quick clicks on a box are two clicks, and open nothing.
void CheckedTable::mouseDoubleClickEvent(QMouseEvent* event) {
  const bool onBox = event->pos().x() < columnViewportPosition(0) + kCheckReach;
  onBox ? mousePressEvent(event) : FittedTable::mouseDoubleClickEvent(event);
}

}  // namespace tidemark::ui
