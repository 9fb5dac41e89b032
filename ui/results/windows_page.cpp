#include "ui/results/windows_page.h"

#include <QHeaderView>
#include <QSplitter>

#include "engine/base/text.h"
#include "ui/core/review_cells.h"
#include "ui/kit/controls.h"
#include "ui/kit/pickers.h"
#include "ui/kit/rows.h"
#include "ui/results/history_card.h"
#include "ui/results/reconcile_card.h"
#include "ui/results/roll_up_table.h"
#include "ui/results/totals_chart.h"

namespace tidemark::ui {
namespace {

std::vector<PagedTable<Result>::Field> resultFields(const Session* session) {
  using enum ResultColumn;
  const Units units(session->pipeline());
  std::vector<PagedTable<Result>::Field> fields{
      {{"Window", 96, false, sortBy(ByWindow)},
       [=](const Result& row) { return Cell{session->span(row.latest.windowKey.window)}; }},
      {{keyTitle(session->pipeline()), 0, false, sortBy(ByKey)},
       [](const Result& row) { return Cell{keyText(row.latest.windowKey.key)}; }},
      {{"Events", 64, true, sortBy(ByCount)},
       [](const Result& row) { return mutedCell(qt(describeCount(row.latest.totals.count))); }},
      {{"Amount", 64, true, sortBy(BySum)},
       [=](const Result& row) {
         if (!session->pipeline().hasAmounts()) return absentCell();
         const bool provisional = row.state == ResultState::Provisional;
         return Cell{qt(units.describe(row.latest.totals.sum, row.latest.windowKey.key)),
                     provisional ? Tone::Muted : Tone::Text};
       }},
      {{"State", 64}, [](const Result& row) { return cellOf(row.state); }},
      {{"Revision", 64, true, sortBy(ByRevision)},
       [](const Result& row) { return mutedCell(qt(describeCount(row.latest.number))); }},
      {{"Written", 96, false, sortBy(ByEmitted)},
       [=](const Result& row) { return mutedCell(session->dateTime(row.latest.emittedAt)); }},
  };
  const std::vector<Measure>& measures = session->pipeline().measures;
  for (std::size_t at = 0; at < measures.size(); ++at) {
    fields.insert(fields.end() - 3, {{userText(measures[at].name), 48, true},
                                     [at, of = measures[at]](const Result& row) {
                                       return measureCell(of, row.latest.totals.measure(at));
                                     }});
  }
  if (session->pipeline().hasDistinct()) {
    fields.insert(fields.begin() + 3, {{"Distinct", 64, true}, [](const Result& row) {
                                         return Cell{qt(describeCount(row.latest.totals.distinct))};
                                       }});
  }
  return fields;
}

std::string resultIdentity(const Result& result) {
  // Not its end, so that a session stays selected as it grows.
  return std::to_string(toMillis(result.latest.windowKey.window.from)) +
         result.latest.windowKey.key;
}

}  // namespace

WindowsPage::WindowsPage(Session& session)
    : ReviewPage(session),
      search_(searchBox("Search keys")),
      times_(new RangePicker(session, this)),
      keys_(new KeyPicker(session, this)),
      state_(filterBox("State")),
      results_(new PagedTable<Result>(resultFields(&session), resultIdentity, this)),
      table_(new FittedTable(results_, "Results")),
      period_(comboBox("Roll up")),
      groupBy_(comboBox("Group by")),
      rollUps_(new RollUpTable(session, this)),
      rollUpTable_(new FittedTable(rollUps_, "Roll-ups")),
      chart_(new TotalsChart(session, *new ChartCursor(this))),
      history_(new HistoryCard(session)),
      reconciliation_(new ReconcileCard(session)) {
  table_->setOptionalColumns({results_->columnCount() - 1, results_->columnCount() - 2});
  table_->setEmptyText("No results match", "Widen the filter, or wait for the first window.");
  table_->horizontalHeader()->setSortIndicator(0, Qt::DescendingOrder);
  offerRollUps();
  resultsCard_->body()->addWidget(divider());
  resultsCard_->body()->addWidget(table_, 1);
  resultsCard_->body()->addWidget(rollUpTable_, 1);
  arrange(makeFilterCard(), makeResults(), reconciliation_);
  times_->setRange(session.range(TimeAxis::Event));

  typing_.setSingleShot(true);
  typing_.setInterval(kPauseAfterTyping);
  connect(search_, &QLineEdit::textEdited, &typing_, qOverload<>(&QTimer::start));
  connect(&typing_, &QTimer::timeout, this, &WindowsPage::load);
  connect(times_, &RangePicker::changed, this, &WindowsPage::chooseRange);
  connect(&session, &Session::rangeChanged, this, [this, &session] {
    times_->setRange(session.range(TimeAxis::Event));
    if (isVisible() && loaded_ != chosenFilter()) load();
  });
  connect(keys_, &KeyPicker::changed, this, &WindowsPage::load);
  connect(state_, &QComboBox::activated, this, &WindowsPage::load);
  connect(table_, &TableView::selectionUpdated, this, &WindowsPage::followSelection);
  connect(reconciliation_, &ReconcileCard::yesterdayRequested, times_,
          &RangePicker::chooseYesterday);
  connect(reconciliation_, &ReconcileCard::entriesRequested, panel(),
          &ReviewPanel::entriesRequested);
}

void WindowsPage::offerRollUps() {
  const Pipeline& pipeline = session().pipeline();
  period_->addItems({"Each window", "By hour", "By day", "By week", "By month", "All in one"});
  period_->setToolTip("Adds results up, by the calendar of the time zone in the top bar");
  groupBy_->addItem("Every key");
  const std::vector<std::string>& keys = pipeline.fields.keys;
  for (std::size_t field = 0; field < keys.size() && keys.size() > 1; ++field) {
    if (field != Units(pipeline).field())
      groupBy_->addItem("Only " + userText(keys[field]), QVariantList{static_cast<int>(field)});
  }
  groupBy_->addItem("Keys together", QVariantList());
  groupBy_->setToolTip("Which keys to tell apart. Units always are");
  for (QComboBox* box : {groupBy_, period_}) {
    box->setProperty("compact", true);
    resultsCard_->header()->addWidget(box);
    connect(box, &QComboBox::currentIndexChanged, this, &WindowsPage::loadTable);
  }
  period_->setVisible(pipeline.window.type == WindowType::Tumbling);
  groupBy_->hide();
  rollUpTable_->hide();
  rollUpTable_->setEmptyText("No results match", "Widen the filter, or wait for the first window.");
  rollUpTable_->horizontalHeader()->setSortIndicator(0, Qt::DescendingOrder);
  connect(rollUpTable_, &QTableView::activated, this, &WindowsPage::openPeriod);
  connect(rollUps_, &PagedModel::updated, this, &WindowsPage::followSelection);
}

std::optional<RollUpRequest> WindowsPage::chosenRollUp() const {
  if (period_->currentIndex() == 0) return std::nullopt;
  RollUpRequest request{.filter = chosenFilter(),
                        .every = static_cast<Period>(period_->currentIndex() - 1),
                        .zone = session().zone()};
  if (groupBy_->currentIndex() > 0) {
    request.groupBy.emplace();
    for (const QVariant& field : groupBy_->currentData().toList())
      request.groupBy->push_back(field.toInt());
  }
  return request;
}

void WindowsPage::openPeriod(const QModelIndex& index) {
  const RollUpRow* row = rollUps_->rowAt(index.row());
  if (row == nullptr) return;
  times_->setRange(row->rolled.windowKey.window);
  period_->setCurrentIndex(0);
  chooseRange();
}

QWidget* WindowsPage::makeResults() {
  chart_->setMinimumHeight(164);
  chart_->addOpener("Open the quarantined events", [this](TimeRange events) {
    Q_EMIT navigate(EntryFilter{.eventTime = events, .key = keys_->key()});
  });
  connect(chart_, &TimeSeriesChart::failed, error_, &Banner::showError);
  resultsCard_->setMinimumHeight(140);
  history_->setMinimumHeight(120);
  history_->hide();
  auto* splitter = static_cast<QSplitter*>(split("results", resultsCard_, history_, 0));
  splitter->insertWidget(0, chart_);
  splitter->setSizes({216, 300, 168});
  splitter->setStretchFactor(1, 1);
  return splitter;
}

void WindowsPage::chooseRange() {
  session().setRange(TimeAxis::Event, times_->range());
  if (loaded_ != chosenFilter()) load();
}

QWidget* WindowsPage::makeFilterCard() {
  state_->addItem("Any state");
  for (std::size_t at = 0; at < kNames<ResultState>.size(); ++at) {
    state_->addItem(cellOf(static_cast<ResultState>(at)).text);
  }
  state_->setToolTip("Provisional: may still change. Final: closed. Settled: past the cutoff.");
  auto* exporter = new Exporter(session());
  QPushButton* save = exporter->button("Export all", "results", [this] {
    if (const std::optional<RollUpRequest> request = chosenRollUp())
      return exportOfRollUps(session(), *request);
    const auto client = session().client();
    const ResultFilter filter = chosenFilter();
    return exportOf<Result>(
        session().pipeline(), [=] { return client->countResults(filter); },
        [=](const Visitor<Result>& visit) { client->results(filter, {}, {}, visit); });
  });
  QPushButton* rebuild = secondaryButton("Recompute this range…", "refresh");
  connect(rebuild, &QPushButton::clicked, this, &WindowsPage::recompute);
  auto* card = new Card;
  card->body()->addWidget(
      paddedRow({times_->box(), keys_->box(), state_, search_, nullptr, save, rebuild}));
  card->body()->addWidget(exporter);
  card->body()->addWidget(paddedWhileShown(error_));
  return card;
}

ResultFilter WindowsPage::chosenFilter() const {
  ResultFilter filter{times_->range(), keys_->key(), search_->text().trimmed().toStdString()};
  if (const int item = state_->currentIndex(); item > 0) {
    filter.states = {static_cast<ResultState>(item - 1)};
  }
  return filter;
}

void WindowsPage::reveal(const Destination& destination) {
  const auto* filter = std::get_if<ResultFilter>(&destination);
  if (filter == nullptr) return;
  times_->setRange(filter->windows);
  keys_->setKey(filter->key);
  search_->setText(qt(filter->keyText));
  period_->setCurrentIndex(0);
  state_->setCurrentIndex(filter->states.size() == 1 ? static_cast<int>(filter->states[0]) + 1 : 0);
  load();
  selectOnlyRow_ = true;
}

void WindowsPage::refresh() {
  keys_->loadChoices();
  if (loaded_ && (typing_.isActive() || loaded_ == chosenFilter())) {
    if (!rolledUp_) {
      results_->refresh();
    } else if (typing_.isActive() || rolledUp_ == chosenRollUp()) {
      rollUps_->refresh();
    } else {
      loadTable();
    }
    chart_->load(*loaded_);
  } else {
    load();
  }
  reconciliation_->refresh();
  update();  // for a new time zone
}

void WindowsPage::load() {
  loaded_ = chosenFilter();
  loadTable();
  error_->hide();
  chart_->load(*loaded_);
  reconciliation_->setScope(loaded_->windows, loaded_->key);
}

void WindowsPage::loadTable() {
  rolledUp_ = chosenRollUp();
  table_->setVisible(!rolledUp_);
  rollUpTable_->setVisible(rolledUp_.has_value());
  groupBy_->setVisible(rolledUp_ && !session().pipeline().fields.keys.empty());
  if (rolledUp_) {
    table_->clearSelection();
    return rollUps_->load(*rolledUp_);
  }
  const auto client = session().client();
  const ResultFilter filter = chosenFilter();
  results_->setSource({[=] { return client->countResults(filter); },
                       [=](Sort sort, Page page, const Visitor<Result>& visit) {
                         client->results(filter, sort.as<ResultColumn>(), page, visit);
                       }});
}

void WindowsPage::followSelection() {
  const bool ready = results_->state() == PagedModel::State::Ready;
  if (ready && std::exchange(selectOnlyRow_, false) && results_->rowCount() == 1) {
    table_->selectRow(0);
  }
  if (rolledUp_) {
    resultsCard_->setNote(qt("in " + rolledUp_->zone.name() + " time; Enter opens a period"));
  } else {
    resultsCard_->setNote(
        ready ? qt(countOf(results_->rowCount(), "result") + "; a row opens its revisions")
              : QString());
  }
  history_->setVisible(table_->selectedCount() > 0);
  history_->setResult(table_->selectedCount() > 0 ? results_->rowAt(table_->currentIndex().row())
                                                  : nullptr);
}

void WindowsPage::recompute() {
  const TimeRange range = times_->range();
  panel()->review(
      {{.action = Action::Recompute, .windows = range},
       range == TimeRange() ? "all closed windows" : session().span(range).toStdString()});
}

}  // namespace tidemark::ui
