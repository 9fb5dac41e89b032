#include "ui/kit/table_view.h"

#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QMenu>
#include <QStyledItemDelegate>
#include <QToolTip>
#include <QtEvents>

#include "engine/base/text.h"
#include "ui/kit/icons.h"
#include "ui/kit/painting.h"
#include "ui/kit/theme.h"

namespace tidemark::ui {
namespace {

// More than this belongs in an export, and would hold up the window while it is formatted.
constexpr std::int64_t kMostCopiedRows = 10'000;
constexpr int kNarrowestShare = 96;

QRect textRectOf(const QRect& cell, int column, const QObject* table) {
  const auto* view = static_cast<const TableView*>(table);
  return (cell - view->cellMargins(column)).adjusted(column == 0 ? view->indent() : 0, 0, 0, -1);
}

void paintRule(QPainter& painter, const QRect& rect, int y) {
  painter.fillRect(rect.left(), y, rect.width(), 1, colorOf(Surface::Line));
}

class CellDelegate : public QStyledItemDelegate {
 public:
  using QStyledItemDelegate::QStyledItemDelegate;

  void paint(QPainter* painter, const QStyleOptionViewItem& option,
             const QModelIndex& index) const override {
    if (option.state.testFlag(QStyle::State_Selected)) {
      painter->fillRect(option.rect, colorOf(Surface::Selection));
    }
    paintRule(*painter, option.rect, option.rect.bottom());
    const auto* view = static_cast<const QAbstractItemView*>(parent());
    if (index.column() == 0 && view->hasFocus() && view->currentIndex().row() == index.row()) {
      painter->fillRect(QRect(option.rect.topLeft(), QSize(3, option.rect.height())),
                        colorOf(Tone::Accent));
    }
    paintCell(*painter, textRect(option, index), cellIn(index),
              Qt::Alignment::fromInt(index.data(Qt::TextAlignmentRole).toInt()));
  }

  QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& index) const override {
    return {widthOf(cellIn(index)) + kPadding + kGap, TableView::kRowHeight};
  }

  bool helpEvent(QHelpEvent* event, QAbstractItemView* view, const QStyleOptionViewItem& option,
                 const QModelIndex& index) override {
    if (!index.isValid()) return false;
    const Cell cell = cellIn(index);
    const bool cut = widthOf(cell) > textRect(option, index).width();
    QToolTip::showText(event->globalPos(), cut ? plainTooltip(cell.text) : QString(), view);
    return true;
  }

 private:
  [[nodiscard]] QRect textRect(const QStyleOptionViewItem& option, const QModelIndex& index) const {
    return textRectOf(option.rect, index.column(), parent());
  }
};

class ColumnHeader : public QHeaderView {
 public:
  explicit ColumnHeader(const PagedModel* model) : QHeaderView(Qt::Horizontal), model_(model) {
    setFixedHeight(TableView::kHeaderHeight);
    setMinimumSectionSize(1);  // Qt's own would widen a narrow column, and the table with it
    setSectionsClickable(true);
    setSortIndicator(-1, Qt::AscendingOrder);
  }

  void useFirstTitleAsHeading() {
    heading_ = true;
    setFixedHeight(TableView::kHeaderHeight + 4);
  }

 protected:
  void paintSection(QPainter* painter, const QRect& rect, int section) const override {
    constexpr int kArrow = 12;
    const Column& column = model_->column(section);
    const bool sorted = section == sortIndicatorSection();
    const Cell title{column.title, sorted ? Tone::Text : Tone::Muted};
    const QRect text = textRectOf(rect, section, parent());
    paintRule(*painter, rect, rect.bottom());
    if (heading_ && section == 0) {
      painter->setFont(textFont(TextSize::Medium, QFont::DemiBold));
      painter->setPen(colorOf(Tone::Text));
      painter->drawText(text, Qt::AlignVCenter, column.title);
      return;
    }
    paintCell(*painter, text, title, column.numeric ? Qt::AlignRight : Qt::AlignLeft);
    if (!sorted) return;
    const int reach = std::min(widthOf(title) + 2, text.width() + kGap - kArrow);
    const int left = column.numeric ? text.right() - reach - kArrow : text.left() + reach;
    iconOf(sortIndicatorOrder() == Qt::AscendingOrder ? "chevron-up" : "chevron-down", Tone::Text)
        .paint(painter, {left, text.center().y() - kArrow / 2 + 1, kArrow, kArrow});
  }

 private:
  const PagedModel* model_;
  bool heading_ = false;
};

}  // namespace

TableView::TableView(PagedModel* model, const QString& name) : model_(model) {
  setAccessibleName(name);
  setHorizontalHeader(new ColumnHeader(model));
  setModel(model);
  setItemDelegate(new CellDelegate(this));
  setFrameShape(NoFrame);
  setShowGrid(false);
  setSelectionBehavior(SelectRows);
  setTabKeyNavigation(false);
  setHorizontalScrollMode(ScrollPerPixel);
  verticalHeader()->hide();
  verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
  verticalHeader()->setMinimumSectionSize(1);
  setRowHeight(kRowHeight);
  for (int column = 0; column < model->columnCount(); ++column) {
    setColumnWidth(column, std::max(model->column(column).width, 1));
  }
  // A click on a header would otherwise select every row, in place of sorting.
  disconnect(horizontalHeader(), &QHeaderView::sectionPressed, this, nullptr);
  disconnect(horizontalHeader(), &QHeaderView::sectionEntered, this, nullptr);
  connect(horizontalHeader(), &QHeaderView::sortIndicatorChanged, this, &TableView::sortOrRestore);
  connect(model, &PagedModel::updated, viewport(), qOverload<>(&QWidget::update));
  connect(model, &PagedModel::updated, this, &TableView::selectionUpdated);
  connect(selectionModel(), &QItemSelectionModel::selectionChanged, this,
          &TableView::selectionUpdated);
  connect(selectionModel(), &QItemSelectionModel::currentRowChanged, viewport(),
          qOverload<>(&QWidget::update));
}

void TableView::setEmptyText(const QString& headline, const QString& hint) {
  emptyHeadline_ = headline;
  emptyHint_ = hint;
  viewport()->update();
}

void TableView::setRowHeight(int height) {
  verticalHeader()->setDefaultSectionSize(height);
}

void TableView::useFirstTitleAsHeading() {
  static_cast<ColumnHeader*>(horizontalHeader())->useFirstTitleAsHeading();
}

QMargins TableView::cellMargins(int column) const {
  const int last = model_->columnCount() - 1;
  return {column == 0 ? kPadding - 1 : kGap, 0, column == last ? kPadding - 1 : kGap, 0};
}

void TableView::sortOrRestore(int column, Qt::SortOrder order) {
  if (column >= 0 && model_->column(column).sortKey) {
    sortedColumn_ = column;
    sortedOrder_ = order;
    model_->sort(column, order);
  } else {
    horizontalHeader()->setSortIndicator(sortedColumn_, sortedOrder_);
  }
}

std::vector<Page> TableView::selectedRanges() const {
  std::vector<Page> ranges;
  for (const QItemSelectionRange& range : selectionModel()->selection()) {
    if (range.isValid() && range.left() == 0) ranges.push_back({range.top(), range.height()});
  }
  std::ranges::sort(ranges, {}, &Page::offset);
  return ranges;
}

std::int64_t TableView::selectedCount() const {
  std::int64_t count = 0;
  for (const Page& range : selectedRanges()) count += range.limit;
  return count;
}

void TableView::copySelection() {
  if (selectedCount() > kMostCopiedRows) {
    QToolTip::showText(mapToGlobal(rect().center()),
                       qt("Nothing was copied. Select at most " + countOf(kMostCopiedRows, "row") +
                          ", or export them."));
  } else if (selectedCount() > 0) {
    model_->readText(selectedRanges(),
                     [](const QString& text) { QApplication::clipboard()->setText(text); });
  }
}

QString TableView::placeholder() const {
  switch (model_->state()) {
    case PagedModel::State::Loading: return "Loading…";
    case PagedModel::State::Failed: return "This could not be read";
    case PagedModel::State::Ready: break;
  }
  return model_->rowCount() == 0 ? emptyHeadline_ : QString();
}

void TableView::paintEvent(QPaintEvent* event) {
  QTableView::paintEvent(event);
  const QString headline = placeholder();
  if (headline.isEmpty()) return;
  const bool failed = model_->state() == PagedModel::State::Failed;
  const bool loading = model_->state() == PagedModel::State::Loading;
  const QString hint = failed ? model_->error() : (loading ? QString() : emptyHint_);
  const QRect area = viewport()->rect().adjusted(kPadding, 0, -kPadding, 0);
  const int middle = area.center().y() + (hint.isEmpty() ? kGap : -2);
  QPainter painter(viewport());
  painter.setFont(textFont(TextSize::Medium, QFont::Medium));
  painter.setPen(colorOf(failed ? Tone::Bad : (loading ? Tone::Muted : Tone::Text)));
  painter.drawText(QRect(area.left(), 0, area.width(), middle), Qt::AlignHCenter | Qt::AlignBottom,
                   headline);
  painter.setFont(textFont());
  painter.setPen(colorOf(Tone::Muted));
  painter.drawText(area.adjusted(0, middle + 4, 0, 0), Qt::AlignHCenter | Qt::TextWordWrap, hint);
}

void TableView::resizeEvent(QResizeEvent* event) {
  QTableView::resizeEvent(event);
  shareWidth();
}

// With no column that asks for it, all share the room that is left.
void TableView::shareWidth() {
  int spare = viewport()->width();
  std::vector<int> shown;
  std::vector<int> sharing;
  for (int column = 0; column < model_->columnCount(); ++column) {
    if (isColumnHidden(column)) continue;
    shown.push_back(column);
    spare -= model_->column(column).width;
    if (model_->column(column).width == 0) sharing.push_back(column);
  }
  const int least = sharing.empty() ? 0 : kNarrowestShare;
  if (sharing.empty()) sharing = shown;
  for (auto left = static_cast<int>(sharing.size()); const int column : sharing) {
    const int share = std::max(spare / left--, least);
    setColumnWidth(column, model_->column(column).width + share);
    spare -= share;
  }
}

void TableView::keyPressEvent(QKeyEvent* event) {
  event->matches(QKeySequence::Copy) ? copySelection() : QTableView::keyPressEvent(event);
}

void TableView::contextMenuEvent(QContextMenuEvent* event) {
  const bool byMouse = event->reason() == QContextMenuEvent::Mouse;
  const QModelIndex index = byMouse ? indexAt(event->pos()) : currentIndex();
  if (!index.isValid()) return;
  auto* menu = new QMenu(this);
  menu->setAttribute(Qt::WA_DeleteOnClose);
  menu->addActions(actions());
  menu->addSeparator();
  menu->addAction("Copy cell",
                  [text = index.data().toString()] { QApplication::clipboard()->setText(text); });
  menu->addAction(qt("Copy " + countOf(selectedCount(), "row")), this, &TableView::copySelection);
  menu->popup(event->globalPos());
}

}  // namespace tidemark::ui
