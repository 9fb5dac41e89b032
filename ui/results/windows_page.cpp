#include "ui/results/windows_page.h"

#include <QHeaderView>
#include <QSplitter>
#include <sstream>

#include "engine/base/text.h"
#include "engine/clock/wall_clock.h"
#include "engine/output/report_page.h"
#include "ui/core/review_cells.h"
#include "ui/core/saving.h"
#include "ui/kit/controls.h"
#include "ui/kit/file_dialogs.h"
#include "ui/kit/pickers.h"
#include "ui/kit/rows.h"
#include "ui/results/comparison_tables.h"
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
      since_(new SincePicker(session, this)),
      results_(new PagedTable<Result>(resultFields(&session), resultIdentity, this)),
      table_(new FittedTable(results_, "Results")),
      period_(comboBox("Roll up")),
      groupBy_(comboBox("Group by")),
      rollUps_(new RollUpTable(session, this)),
      rollUpTable_(new FittedTable(rollUps_, "Roll-ups")),
      comparison_(new ComparisonTable(session, this)),
      comparisonTable_(new FittedTable(comparison_, "Then and now")),
      causes_(new CauseCard(session)),
      chart_(new TotalsChart(session, *new ChartCursor(this))),
      history_(new HistoryCard(session)),
      reconciliation_(new ReconcileCard(session)) {
  table_->setOptionalColumns({results_->columnCount() - 1, results_->columnCount() - 2});
  table_->setEmptyText("No results match", "Widen the filter, or wait for the first window.");
  table_->horizontalHeader()->setSortIndicator(0, Qt::DescendingOrder);
  offerRollUps();
  offerComparison();
  resultsCard_->body()->addWidget(divider());
  resultsCard_->body()->addWidget(table_, 1);
  resultsCard_->body()->addWidget(rollUpTable_, 1);
  resultsCard_->body()->addWidget(comparisonTable_, 1);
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
  connect(reconciliation_, &ReconcileCard::eventsRequested, panel(), &ReviewPanel::eventsRequested);
  connect(table_, &QTableView::activated, this, &WindowsPage::openEvents);
}

void WindowsPage::offerComparison() {
  QPushButton* events = secondaryButton("Show events");
  events->setProperty("compact", true);
  events->setToolTip("The events of the selected total, or of all these results");
  resultsCard_->header()->addWidget(events);
  comparisonTable_->hide();
  comparisonTable_->setSelectionMode(QAbstractItemView::SingleSelection);
  comparisonTable_->setEmptyText("No results match",
                                 "Widen the filter, or wait for the first window.");
  comparisonTable_->setUnusedColumn(ComparisonTable::kTheirs);
  comparisonTable_->horizontalHeader()->setSortIndicator(ComparisonTable::kChange,
                                                         Qt::DescendingOrder);
  causes_->hide();
  connect(events, &QPushButton::clicked, this, &WindowsPage::openEvents);
  connect(since_, &SincePicker::changed, this, &WindowsPage::loadTable);
  connect(comparisonTable_, &TableView::selectionUpdated, this, &WindowsPage::followSelection);
  connect(comparisonTable_, &QTableView::activated, this, &WindowsPage::openEvents);
  connect(causes_, &CauseCard::navigate, this, &WindowsPage::navigate);
  connect(reconciliation_, &ReconcileCard::theirTotalsRead, this,
          [this](const std::shared_ptr<const OutsideTotals>& theirs) {
            comparison_->setTheirTotals(theirs);
            comparisonTable_->setUnusedColumn(theirs ? -1 : ComparisonTable::kTheirs);
            if (compared_) comparison_->refresh();
          });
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
  return RollUpRequest{chosenFilter(), static_cast<Period>(period_->currentIndex() - 1),
                       chosenGroupBy(), session().zone()};
}

std::optional<std::vector<std::size_t>> WindowsPage::chosenGroupBy() const {
  if (groupBy_->currentIndex() == 0 || period_->currentIndex() == 0) return std::nullopt;
  std::vector<std::size_t> fields;
  for (const QVariant& field : groupBy_->currentData().toList()) fields.push_back(field.toInt());
  return fields;
}

std::optional<CompareRequest> WindowsPage::chosenComparison() const {
  if (!since_->compares()) return std::nullopt;
  CompareRequest request{
      .filter = chosenFilter(), .groupBy = chosenGroupBy(), .zone = session().zone()};
  request.filter.asOf = since_->since();
  request.filter.states.clear();
  if (period_->currentIndex() > 0) request.every = static_cast<Period>(period_->currentIndex() - 1);
  return request;
}

ResultFilter WindowsPage::selectedFilter() const {
  ResultFilter filter = compared_ ? compared_->filter : chosenFilter();
  const auto selectedIn = [](const TableView* view, const auto* model) {
    return view->selectedCount() > 0 ? model->rowAt(view->currentIndex().row()) : nullptr;
  };
  const WindowKey* row = nullptr;
  if (compared_) {
    if (const auto* selected = selectedIn(comparisonTable_, comparison_))
      row = &selected->windowKey;
  } else if (rolledUp_) {
    if (const auto* selected = selectedIn(rollUpTable_, rollUps_))
      row = &selected->rolled.windowKey;
  } else if (const auto* selected = selectedIn(table_, results_)) {
    row = &selected->latest.windowKey;
  }
  if (row == nullptr) return filter;
  // A comparison by period has only the windows of the range.
  const bool isCut = compared_ && compared_->every;
  filter.windows = isCut ? TimeRange{std::max(filter.windows.from, row->window.from),
                                     std::min(filter.windows.to, row->window.to)}
                         : row->window;
  const std::vector<std::size_t> fields =
      RollUpRequest{.groupBy = chosenGroupBy()}.keptFields(session().pipeline());
  for (KeyMatch match : matchOf(row->key)) {
    match.field = fields.at(match.field);
    if (std::ranges::count(filter.key, match) == 0) filter.key.push_back(match);
  }
  return filter;
}

void WindowsPage::openEvents() {
  const ResultFilter filter = selectedFilter();
  Q_EMIT navigate(EventFilter{.eventTime = filter.windows, .key = filter.key});
}

void WindowsPage::askForReport(Exporter* exporter) {
  ResultFilter filter = chosenFilter();
  filter.asOf = since_->since();
  const CompareRequest request = reportRequest(filter, session().zone(), chosenGroupBy());
  askForFileToSave(this, "Save the report", "Web page (*.html)", "report", "html",
                   [this, exporter, request](const QString& file) {
                     exporter->run("Write the report", [file, request, client = session().client(),
                                                        pipeline = session().pipeline()](
                                                           const Progress& progress) {
                       std::ostringstream page;
                       writeReportPage(page, pipeline, request, client->compare(request, progress),
                                       wallClockNow());
                       return "Saved the report as " +
                              saveFile(file, QByteArray::fromStdString(page.str())) +
                              ". Open it in a browser to read or print it.";
                     });
                   });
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
  causes_->setMinimumHeight(120);
  auto* splitter = static_cast<QSplitter*>(split("results", resultsCard_, history_, 0));
  splitter->addWidget(causes_);
  splitter->insertWidget(0, chart_);
  splitter->setSizes({216, 300, 168, 168});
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
    if (compared_) return exportOfComparison(session(), *compared_);
    if (const std::optional<RollUpRequest> request = chosenRollUp())
      return exportOfRollUps(session(), *request);
    const auto client = session().client();
    const ResultFilter filter = chosenFilter();
    return exportOf<Result>(
        session().pipeline(), [=] { return client->countResults(filter); },
        [=](const Visitor<Result>& visit) { client->results(filter, {}, {}, visit); });
  });
  QPushButton* rebuild = secondaryButton("Recompute this range…", "refresh");
  forbid(rebuild, session().whyNot(Role::Operator, "decide"));
  connect(rebuild, &QPushButton::clicked, this, &WindowsPage::recompute);
  QPushButton* report = secondaryButton("Report…", "file");
  report->setToolTip(
      "One page for finance: these totals then and now, and each change with its cause");
  connect(report, &QPushButton::clicked, this, [this, exporter] { askForReport(exporter); });
  auto* card = new Card;
  card->body()->addWidget(paddedRow({times_->box(), keys_->box(), state_, since_->box(), search_,
                                     nullptr, save, report, rebuild}));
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
  since_->stopComparing();
  period_->setCurrentIndex(0);
  state_->setCurrentIndex(filter->states.size() == 1 ? static_cast<int>(filter->states[0]) + 1 : 0);
  load();
  selectOnlyRow_ = true;
}

void WindowsPage::refresh() {
  keys_->loadChoices();
  if (loaded_ && (typing_.isActive() || loaded_ == chosenFilter())) {
    if (compared_ && compared_->zone.name() == session().zone().name()) {
      comparison_->refresh();
      causes_->refresh();
    } else if (!compared_ && !rolledUp_) {
      results_->refresh();
    } else if (!compared_ && (typing_.isActive() || rolledUp_ == chosenRollUp())) {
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
  compared_ = chosenComparison();
  rolledUp_ = compared_ ? std::nullopt : chosenRollUp();
  table_->setVisible(!rolledUp_ && !compared_);
  rollUpTable_->setVisible(rolledUp_.has_value());
  comparisonTable_->setVisible(compared_.has_value());
  causes_->setVisible(compared_.has_value());
  state_->setDisabled(compared_.has_value());
  groupBy_->setVisible(period_->currentIndex() > 0 && !session().pipeline().fields.keys.empty());
  if (compared_) {
    table_->clearSelection();
    comparison_->load(*compared_);
    return followSelection();
  }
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
  if (compared_) {
    resultsCard_->setNote({});
    const ComparedRow* row = comparisonTable_->selectedCount() > 0
                                 ? comparison_->rowAt(comparisonTable_->currentIndex().row())
                                 : nullptr;
    causes_->load({selectedFilter()}, row == nullptr ? "of all rows"
                                                     : session().period(row->windowKey.window) +
                                                           ", " + keyText(row->windowKey.key));
  } else if (rolledUp_) {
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
