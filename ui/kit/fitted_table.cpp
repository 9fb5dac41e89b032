#include "ui/kit/fitted_table.h"

#include <QEvent>
#include <QHeaderView>
#include <QScrollBar>
#include <numeric>

#include "ui/kit/painting.h"
#include "ui/kit/theme.h"

namespace tidemark::ui {
namespace {

constexpr int kLeastTextWidth = 104;
constexpr int kRowsMeasured = 40;

}  // namespace

FittedTable::FittedTable(PagedModel* model, const QString& name)
    : TableView(model, name), model_(model), wanted_(model->columnCount()) {
  footer_->hide();
  footer_->installEventFilter(this);
  const auto refit = [this] {
    if (measure()) fit();
  };
  connect(model, &PagedModel::updated, this, refit);
  connect(verticalScrollBar(), &QScrollBar::valueChanged, this, refit);
  connect(model, &PagedModel::modelReset, this, [this] { std::ranges::fill(wanted_, 0); });
  const auto repaintTotals = [this] { footer_->update(); };
  connect(horizontalHeader(), &QHeaderView::sectionResized, this, repaintTotals);
  connect(horizontalScrollBar(), &QScrollBar::valueChanged, this, repaintTotals);
}

void FittedTable::setOptionalColumns(std::vector<int> columns) {
  optional_ = std::move(columns);
  fit();
}

void FittedTable::setUnusedColumn(int column) {
  unused_ = column;
  fit();
}

void FittedTable::setTotals(std::vector<Cell> cells) {
  totals_ = std::move(cells);
  if (!totals_.empty()) totals_.resize(model_->columnCount());
  footer_->setHidden(totals_.empty());
  footer_->update();
  updateGeometries();
  if (measure()) fit();
}

int FittedTable::heightFor(int rows) const {
  return kHeaderHeight * (totals_.empty() ? 1 : 2) + rows * verticalHeader()->defaultSectionSize();
}

// The base class owns the viewport's margins, so the footer takes its room from the frame's.
void FittedTable::updateGeometries() {
  const int reserved = totals_.empty() ? 0 : kHeaderHeight;
  if (contentsMargins().bottom() != reserved) setContentsMargins(0, 0, 0, reserved);
  TableView::updateGeometries();
  const int lastRowEnds = viewport()->y() + verticalHeader()->length();
  footer_->setGeometry(0, std::min(height() - kHeaderHeight, lastRowEnds), width(), kHeaderHeight);
}

void FittedTable::resizeEvent(QResizeEvent* event) {
  QTableView::resizeEvent(event);  // NOLINT(bugprone-parent-virtual-call): fit() shares the width
  std::ignore = measure();
  fit();
}

// Returns whether any column wants more than it did.
bool FittedTable::measure() {
  const std::vector<int> before = wanted_;
  const int first = std::max(rowAt(0), 0);
  const int end = std::min(first + kRowsMeasured, model_->rowCount());
  const int columns = model_->columnCount();
  for (int column = 0; column < columns; ++column) {
    int widest = widthOf({model_->column(column).title});
    if (!totals_.empty()) widest = std::max(widest, widthOf(totals_[column]));
    for (int row = first; row < end; ++row) {
      const Cell cell = cellIn(model_->index(row, column));
      widest = std::max(widest, widthOf(cell) + (column == 0 ? indent() : 0));
    }
    const QMargins margins = cellMargins(column);
    wanted_[column] = std::max(
        {wanted_[column], model_->column(column).width, widest + margins.left() + margins.right()});
  }
  return wanted_ != before;
}

void FittedTable::fit() {
  std::vector<int> widths = wanted_;
  for (int column = 0; column < std::ssize(widths); ++column) {
    if (model_->column(column).width == 0)
      widths[column] = std::min(widths[column], kLeastTextWidth);
  }
  if (unused_ >= 0) widths.at(unused_) = 0;
  int spare = viewport()->width() - std::reduce(widths.begin(), widths.end());
  for (const int column : optional_) {
    if (spare < 0) spare += std::exchange(widths[column], 0);
  }
  std::vector<int> shown;
  for (int column = 0; column < std::ssize(widths); ++column) {
    setColumnHidden(column, widths[column] == 0);
    if (widths[column] > 0) shown.push_back(column);
  }
  // Text that is cut gets the room first, the shortest before the longest; then all share the rest.
  std::ranges::sort(shown, {}, [&](int column) { return wanted_[column] - widths[column]; });
  for (auto left = static_cast<int>(shown.size()); const int column : shown) {
    const int more = std::min(wanted_[column] - widths[column], std::max(spare, 0) / left--);
    widths[column] += more;
    spare -= more;
  }
  for (auto left = static_cast<int>(shown.size()); const int column : shown) {
    const int more = std::max(spare, 0) / left--;
    setColumnWidth(column, widths[column] + more);
    spare -= more;
  }
  updateGeometries();
}

bool FittedTable::eventFilter(QObject* watched, QEvent* event) {
  if (watched != footer_ || event->type() != QEvent::Paint) {
    return TableView::eventFilter(watched, event);
  }
  paintTotals();
  return true;
}

void FittedTable::paintTotals() {
  QPainter painter(footer_);
  painter.fillRect(footer_->rect(), colorOf(Surface::Chrome));
  // Each edge has a line, unless the last row or the table's neighbour draws one there.
  const bool atBottom = footer_->geometry().bottom() >= height() - 1;
  painter.fillRect(0, atBottom ? 0 : kHeaderHeight - 1, width(), 1, colorOf(Surface::Line));
  for (int column = 0; column < std::ssize(totals_); ++column) {
    if (isColumnHidden(column)) continue;
    const QRect cell(columnViewportPosition(column), 0, columnWidth(column), kHeaderHeight);
    paintCell(painter, cell - cellMargins(column), totals_[column],
              model_->column(column).numeric ? Qt::AlignRight : Qt::AlignLeft);
  }
}

}  // namespace tidemark::ui
