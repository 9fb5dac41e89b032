#include "ui/pages/digest_card.h"

#include "engine/model/text.h"
#include "ui/widgets/controls.h"

namespace tidemark::ui {
namespace {

// A first column, then the row's events and their amount.
template <class Row>
std::vector<typename PagedTable<Row>::Field> withTotals(typename PagedTable<Row>::Field first,
                                                        const Pipeline& pipeline) {
  std::vector<typename PagedTable<Row>::Field> fields{
      std::move(first), {{"Events", 72, true}, [](const Row& row) {
                           return Cell{qt(describeCount(row.totals.count))};
                         }}};
  if (pipeline.hasAmounts()) {
    fields.push_back({{"Amount", 104, true}, [](const Row& row) {
                        return Cell{qt(describeAmount(row.totals.sum)), Tone::Muted};
                      }});
  }
  return fields;
}

Cell groupCell(const EntryGroup& group) {
  Cell cell = cellOf(group.reason);
  if (!group.cause.empty()) cell.text += ": " + userText(group.cause);
  cell.tone = Tone::Accent;
  return cell;
}

Cell keyLoadCell(const KeyLoad& load) {
  return {qt(describeKey(load.key)), Tone::Accent};
}

Cell delayCell(const Delays& delays, Duration delay) {
  return {delays.count == 0 ? "–" : qt(describeDuration(delay))};
}

}  // namespace

DigestCard::DigestCard(const Session& session)
    : groups_(new PagedTable<EntryGroup>(
          withTotals<EntryGroup>({{"Held because"}, groupCell}, session.pipeline()),
          [](const EntryGroup& group) { return std::string(nameOf(group.reason)) + group.cause; },
          this)),
      keys_(new PagedTable<KeyLoad>(
          withTotals<KeyLoad>({{"In the latest windows"}, keyLoadCell}, session.pipeline()),
          [](const KeyLoad& load) { return load.key; }, this)),
      freshness_(new PagedTable<Freshness>(
          {{{"On the clock"}, [](const Freshness& row) { return Cell{row.what}; }},
           {{"Mean", 88, true},
            [](const Freshness& row) { return delayCell(row.delays, row.delays.mean()); }},
           {{"Longest", 96, true},
            [](const Freshness& row) { return delayCell(row.delays, row.delays.longest); }}},
          [](const Freshness& row) { return row.what; }, this)) {
  TableView* groups = addList(groups_, "Pending");
  groups->setEmptyText("Nothing is waiting for review");
  openOnClick(groups, [this](int row) {
    if (const EntryGroup* group = groups_->rowAt(row)) Q_EMIT navigate(entriesOf(*group));
  });
  TableView* keys = addList(keys_, "Busiest keys");
  keys->setEmptyText("No results yet");
  openOnClick(keys, [this](int row) {
    if (const KeyLoad* load = keys_->rowAt(row))
      Q_EMIT navigate(ResultFilter{.key = matchOf(load->key)});
  });
  addList(freshness_, "Freshness");

  tabs_->setExpanding(false);
  tabs_->setFocusPolicy(Qt::TabFocus);

  tabs_->setFont(textFont(TextSize::Small, QFont::Medium));
  connect(tabs_, &QTabBar::currentChanged, lists_, &QStackedWidget::setCurrentIndex);
  auto* top = new QHBoxLayout;
  top->setContentsMargins(5, 2, 5, 0);
  top->addWidget(tabs_);
  body()->setContentsMargins(0, 0, 0, 4);
  body()->addLayout(top);
  body()->addWidget(divider());
  body()->addWidget(lists_, 1);
}

TableView* DigestCard::addList(PagedModel* model, const QString& name) {
  auto* table = new TableView(model, name);
  table->setSelectionMode(QAbstractItemView::SingleSelection);
  table->setRowHeight(24);
  tabs_->addTab(name);
  lists_->addWidget(table);
  return table;
}

void DigestCard::openOnClick(TableView* table, const std::function<void(int row)>& open) {
  table->viewport()->setCursor(Qt::PointingHandCursor);
  for (const auto signal : {&TableView::clicked, &TableView::activated}) {
    connect(table, signal, this, [open](const QModelIndex& index) { open(index.row()); });
  }
}

void DigestCard::setReport(const HealthReport& report, const std::vector<EntryGroup>& pending) {
  groups_->setRows(pending);
  keys_->setRows(report.busiestKeys);
  freshness_->setRows({{"First event to first revision", report.activity.toFirstRevision},
                       {"Window's end to final", report.activity.toFinal}});
}

}  // namespace tidemark::ui
