#include "ui/overview/partition_card.h"

#include <QStyledItemDelegate>

#include "engine/base/text.h"
#include "ui/kit/painting.h"

namespace tidemark::ui {
namespace {

using PartitionTable = PagedTable<PartitionRow>;

constexpr int kRateColumn = 5;
constexpr int kUnreadColumn = 6;

QString partitionName(const std::string& name) {
  if (name.empty()) return "No partition";
  const bool numbered = name.find_first_not_of("0123456789") == std::string::npos;
  return (numbered ? "Partition " : "") + userText(name);
}

std::vector<PartitionTable::Field> partitionFields(const Session& session) {
  const auto behind = [](const PartitionRow& row) { return isTroubled(row.state); };
  return {
      {{"Partitions", 112},
       [=](const PartitionRow& row) {
         return Cell{.text = partitionName(row.health.name), .strong = behind(row)};
       }},
      {{"State, worst first", 156}, [](const PartitionRow& row) { return cellOf(row.state); }},
      {{"Watermark", 88, true},
       [&session](const PartitionRow& row) {
         if (row.lag < std::chrono::hours(12))
           return Cell{session.timeOfDay(row.watermark), Tone::Muted};
         return Cell{session.minute(row.watermark).chopped(6), Tone::Muted};
       }},
      {{"Lag", 88, true},
       [=](const PartitionRow& row) {
         return Cell{.text = qt(describeDuration(row.lag)),
                     .tone = cellOf(row.state).tone,
                     .strong = behind(row)};
       }},
      {{"Silent for", 88, true},
       [](const PartitionRow& row) {
         return Cell{qt(describeDuration(row.silence)), Tone::Muted};
       }},
      {{"Records", 80, true}, [](const PartitionRow& row) { return Cell{row.rate, Tone::Muted}; }},
      {{"Unread", 80, true},
       [](const PartitionRow& row) {
         return Cell{row.unread ? qt(describeCount(*row.unread)) : "–", Tone::Muted};
       }},
      {{"Over limit or idle"}, [](const PartitionRow&) { return Cell{}; }},
  };
}

// Paints a lane over the table's own empty cell.
class LaneDelegate : public QStyledItemDelegate {
 public:
  LaneDelegate(TableView* table, const TimeRange& range, const ChartCursor& cursor)
      : QStyledItemDelegate(table), table_(table), range_(range), cursor_(cursor) {}

  void paint(QPainter* painter, const QStyleOptionViewItem& option,
             const QModelIndex& index) const override {
    table_->itemDelegate()->paint(painter, option, index);
    const PartitionRow* row = static_cast<const PartitionTable*>(index.model())->rowAt(index.row());
    if (row == nullptr) return;
    const QRect lane = option.rect.adjusted(kGap, 0, 1 - kPadding, -1);
    const auto xOf = [&](Time time) {
      return lane.left() + qRound(std::clamp(placeOf(time, range_), 0.0, 1.0) * lane.width());
    };
    const auto bar = [&](TimeRange span, int height, const QColor& color) {
      const int width = std::max(xOf(span.to) - xOf(span.from), 2);
      const QRect place(xOf(span.from), lane.center().y() - height / 2 + 1, width, height);
      paintBox(*painter, place, color, color, 1.5);
    };
    bar(range_, 4, washOf(Tone::Muted, 0.25F));
    for (const TimeRange& span : row->idle) bar(span, 6, washOf(Tone::Muted, 0.75F));
    for (const TimeRange& span : row->overLimit) bar(span, 10, inkOf(Tone::Warning));
    if (const std::optional<Time> time = cursor_.time()) {
      painter->fillRect(xOf(*time), option.rect.top(), 1, option.rect.height(),
                        washOf(Tone::Text, 0.7F));
    }
  }

 private:
  const TableView* table_;
  const TimeRange& range_;
  const ChartCursor& cursor_;
};

}  // namespace

PartitionCard::PartitionCard(const Session& session, const ChartCursor& cursor)
    : rows_(new PartitionTable(
          partitionFields(session), [](const PartitionRow& row) { return row.health.name; }, this)),
      table_(new TableView(rows_, "Partitions")) {
  table_->useFirstTitleAsHeading();
  table_->setRowHeight(22);
  table_->hideColumn(kUnreadColumn);
  table_->setEmptyText("No partitions yet", "Each appears with its first record.");
  table_->setItemDelegateForColumn(rows_->columnCount() - 1,
                                   new LaneDelegate(table_, range_, cursor));
  body()->setContentsMargins(0, 0, 0, 4);
  body()->addWidget(table_);
  connect(&cursor, &ChartCursor::moved, table_->viewport(), qOverload<>(&QWidget::update));
}

void PartitionCard::setFigures(const HealthFigures& figures, TimeRange range) {
  range_ = range;
  rows_->setColumnTitle(kRateColumn, figures.span.left(1).toUpper() + figures.span.mid(1));
  rows_->setRows(figures.partitions);
  // There is room for one of the two, and a backlog is the more pressing.
  const bool backlog = std::ranges::any_of(figures.partitions, [](const PartitionRow& row) {
    return row.unread > 0 && row.state != PartitionState::KeepingUp;
  });
  table_->setColumnHidden(kRateColumn, backlog);
  table_->setColumnHidden(kUnreadColumn, !backlog);
}

void PartitionCard::select(const std::string& partition) {
  table_->setFocus();
  if (partition.empty()) return table_->selectAll();
  // The one that holds things up is near the top.
  for (int index = 0; index < PagedModel::kPageRows; ++index) {
    const PartitionRow* row = rows_->rowAt(index);
    if (row != nullptr && row->health.name == partition) table_->selectRow(index);
  }
}

}  // namespace tidemark::ui
