#include "ui/overview/details_card.h"

#include "engine/base/text.h"
#include "engine/health/engine_wording.h"
#include "ui/core/review_cells.h"
#include "ui/kit/controls.h"
#include "ui/kit/rows.h"
#include "ui/overview/limits_dialog.h"

namespace tidemark::ui {
namespace {

QString amountOf(const EntryGroup& group, const Units& /*units*/) {
  return sumsText(group.totals);
}

QString amountOf(const KeyLoad& load, const Units& units) {
  return qt(units.describe(load.totals.sum, load.key));
}

// A first column, then the row's events and their amount.
template <class Row>
std::vector<typename PagedTable<Row>::Field> withTotals(typename PagedTable<Row>::Field first,
                                                        const Pipeline& pipeline) {
  std::vector<typename PagedTable<Row>::Field> fields{
      std::move(first), {{"Events", 72, true}, [](const Row& row) {
                           return Cell{qt(describeCount(row.totals.count))};
                         }}};
  if (pipeline.hasAmounts()) {
    fields.push_back({{"Amount", 104, true}, [units = Units(pipeline)](const Row& row) {
                        return mutedCell(amountOf(row, units));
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

}  // namespace

DetailsCard::DetailsCard(Session& session)
    : session_(session),
      alerts_(new AlertList(session)),
      groups_(new PagedTable<EntryGroup>(
          withTotals<EntryGroup>({{"Held because"}, groupCell}, session.pipeline()),
          [](const EntryGroup& group) { return std::string(nameOf(group.reason)) + group.cause; },
          this)),
      keys_(new PagedTable<KeyLoad>(
          withTotals<KeyLoad>({{"In the latest windows"}, keyLoadCell}, session.pipeline()),
          [](const KeyLoad& load) { return load.key; }, this)) {
  addTab(alerts_, "Alerts");
  auto* summary = new QAction("Copy incident summary", alerts_);
  alerts_->addAction(summary);
  connect(summary, &QAction::triggered, this, &DetailsCard::summaryRequested);
  auto* engine = new QWidget;
  auto* padded = new QVBoxLayout(engine);
  padded->setContentsMargins(kPadding - 1, kGap, kGap, kGap);
  padded->addWidget(facts_);
  padded->addStretch();
  QWidget* scroll = scrolling(engine);
  scroll->setFocusPolicy(Qt::TabFocus);
  addTab(scroll, "Engine");
  TableView* groups = addList(groups_, "Pending");
  groups->setEmptyText("Nothing is waiting for review");
  openOnClick(groups, [this](int row) {
    if (const EntryGroup* group = groups_->rowAt(row)) Q_EMIT navigate(entriesOf(*group));
  });
  TableView* keys = addList(keys_, "Keys");
  keys->setEmptyText("No results yet");
  openOnClick(keys, [this](int row) {
    if (const KeyLoad* load = keys_->rowAt(row))
      Q_EMIT navigate(ResultFilter{.key = matchOf(load->key)});
  });
  QPushButton* limits = linkButton("Edit limits");
  forbid(limits, session_.whyNot(Role::Approver, "change settings"));
  connect(limits, &QPushButton::clicked, this,
          [this] { (new LimitsDialog(session_, this))->open(); });

  tabs_->setExpanding(false);
  tabs_->setFocusPolicy(Qt::TabFocus);
  tabs_->setAccessibleName("Alerts and details");
  tabs_->setFont(textFont(TextSize::Small, QFont::Medium));
  connect(tabs_, &QTabBar::currentChanged, lists_, &QStackedWidget::setCurrentIndex);
  auto* top = new QHBoxLayout;
  top->setContentsMargins(5, 2, kPadding - 1, 0);
  top->addWidget(tabs_, 1);
  top->addWidget(limits);
  body()->setContentsMargins(0, 0, 0, 4);
  body()->addLayout(top);
  body()->addWidget(divider());
  body()->addWidget(lists_, 1);
}

TableView* DetailsCard::addList(PagedModel* model, const QString& name) {
  auto* table = new TableView(model, name);
  table->setSelectionMode(QAbstractItemView::SingleSelection);
  table->setRowHeight(24);
  addTab(table, name);
  return table;
}

void DetailsCard::addTab(QWidget* content, const QString& name) {
  content->setAccessibleName(name);
  tabs_->addTab(name);
  lists_->addWidget(content);
}

void DetailsCard::bringUp(Tab tab) {
  tabs_->setCurrentIndex(static_cast<int>(tab));
  lists_->currentWidget()->setFocus();
}

void DetailsCard::openOnClick(TableView* table, const std::function<void(int row)>& open) {
  table->viewport()->setCursor(Qt::PointingHandCursor);
  for (const auto signal : {&TableView::clicked, &TableView::activated}) {
    connect(table, signal, this, [open](const QModelIndex& index) { open(index.row()); });
  }
}

void DetailsCard::setReport(const HealthReport& report) {
  const Status& status = session_.status();
  alerts_->setAlerts(report.alerts);
  const std::int64_t firing = std::ranges::count_if(report.alerts, &Alert::firing);
  tabs_->setTabText(0, firing == 0 ? "Alerts" : qt("Alerts (" + describeCount(firing) + ')'));
  groups_->setRows(status.pendingGroups);
  keys_->setRows(report.busiestKeys);
  std::vector<FactRow> rows;
  for (const auto& facts :
       {engineFacts(status, session_.zone()), freshnessFacts(report.activity)}) {
    for (const Fact& fact : facts) {
      if (!fact.value.empty()) rows.push_back({qt(fact.label), userText(fact.value)});
    }
  }
  facts_->setFacts(std::move(rows));
}

}  // namespace tidemark::ui
