#include "ui/results/reconcile_card.h"

#include <QFileInfo>

#include "engine/api/wording.h"
#include "engine/clock/wall_clock.h"
#include "ui/kit/controls.h"
#include "ui/kit/file_dialogs.h"
#include "ui/kit/rows.h"

namespace tidemark::ui {

ReconcileCard::ReconcileCard(Session& session)
    : Card("Reconciliation"),
      session_(session),
      shares_(shareTable(session, this)),
      shareView_(new FittedTable(shares_, "Shares of the batch total")),
      differences_(differenceTable(session, this)),
      unit_(filterBox("Unit to reconcile")),
      raw_(linkButton("Use the raw records")),
      askColumns_(linkButton("Columns…")),
      columns_(new ColumnForm(session.pipeline())),
      invitation_(makeInvitation()),
      answer_(makeAnswer()) {
  QPushButton* against = secondaryButton("Against a CSV…");
  against->setProperty("compact", true);
  against->setToolTip("Compare with someone else's totals");
  QPushButton* again = iconButton("refresh", "Count again");
  header()->addWidget(raw_);
  header()->addWidget(against);
  header()->addWidget(again);
  auto* rest = new QWidget;
  body()->addWidget(paddedWhileShown(verdict_));
  body()->addWidget(paddedWhileShown(progress_));
  body()->addWidget(invitation_, 1);
  body()->addWidget(answer_, 1);
  body()->addWidget(columns_, 1);
  body()->addWidget(rest);
  connect(against, &QPushButton::clicked, this, &ReconcileCard::askForFile);
  connect(again, &QPushButton::clicked, this, &ReconcileCard::count);
  connect(raw_, &QPushButton::clicked, this, [this] {
    theirs_ = {};
    clear();
    count();
    Q_EMIT theirTotalsRead(nullptr);
  });
  connect(askColumns_, &QPushButton::clicked, this, &ReconcileCard::askForColumns);
  connect(columns_, &ColumnForm::confirmed, this, [this] {
    theirs_.columns = columns_->roles();
    clear();
    count();
  });
  clear();
}

QWidget* ReconcileCard::makeInvitation() {
  auto* headline =
      new Label("Does a total look wrong?", Tone::Text, TextSize::Medium, QFont::Medium);
  Label* hint = wrappedLabel(Tone::Muted);
  hint->setText(
      "Choose a range. Its raw records are counted again, and every difference from the "
      "published results is given a cause.");
  for (Label* label : {headline, hint}) label->setAlignment(Qt::AlignCenter);
  hint->setContentsMargins(2 * kPadding, 0, 2 * kPadding, 0);
  QPushButton* yesterday = secondaryButton("Reconcile yesterday");
  QPushButton* listed = secondaryButton("Reconcile the whole range");
  connect(yesterday, &QPushButton::clicked, this, &ReconcileCard::yesterdayRequested);
  connect(listed, &QPushButton::clicked, this, &ReconcileCard::count);
  QWidget* invitation =
      stackOf({headline, hint, paddedRow({nullptr, yesterday, listed, nullptr})}, nullptr, 4);
  auto* layout = static_cast<QBoxLayout*>(invitation->layout());
  layout->insertStretch(0);
  layout->addStretch();
  return invitation;
}

QWidget* ReconcileCard::makeAnswer() {
  auto* differences = new FittedTable(differences_, "Windows that differ");
  differences->setEmptyText("No window differs");
  shareView_->setSelectionMode(QAbstractItemView::SingleSelection);
  auto* exporter = new Exporter(session_);
  exporter->setContentsMargins(0, kGap, 0, 0);
  QPushButton* save =
      exporter->button("Export", "reconciliation", [this] { return exportOfRows(); });
  connect(unit_, &QComboBox::activated, this, &ReconcileCard::showShares);
  connect(shareView_, &QTableView::clicked, this, &ReconcileCard::openShare);
  connect(shareView_, &QTableView::activated, this, &ReconcileCard::openShare);
  connect(differences, &QTableView::activated, this, &ReconcileCard::openDifference);
  return stackOf({paddedWhileShown(unit_), divider(), shareView_, divider(), differences, divider(),
                  exporter, paddedRow({source_, askColumns_, nullptr, save}, 0)},
                 differences);
}

Export ReconcileCard::exportOfRows() const {
  Pipeline pipeline = session_.pipeline();
  pipeline.fields.keys = found_->keyFields;
  return exportOf<ResultBalance>(pipeline, {found_, &found_->rows});
}

void ReconcileCard::setScope(TimeRange windows, const std::vector<KeyMatch>& key) {
  if (windows == request_.windows && key == request_.key) return;
  request_.windows = windows;
  request_.key = key;
  if (!columns_->isHidden()) return;
  clear();
  const bool bounded = windows.from != kDistantPast && windows.to != kDistantFuture;
  if (bounded || !theirs_.path.empty()) count();
}

void ReconcileCard::refresh() {
  setNote(session_.span(request_.windows));
  if (!columns_->isHidden()) return;
  const bool inAnotherZone =
      !theirs_.path.empty() && theirs_.zone.value_or(TimeZone()).name() != session_.zone().name();
  if (inAnotherZone ||
      (found_ && progress_->job() == nullptr && countedAfter_ != session_.status().lastAudit))
    count();
}

void ReconcileCard::askForFile() {
  askForFileToOpen(
      this, "Reconcile against totals", "CSV (*.csv);;All files (*)", [this](const QString& file) {
        theirs_ = {};
        clear();
        invitation_->hide();
        progress_->follow(Jobs::of(session_).start(
            "Read the CSV", this,
            [path = file.toStdString(), pipeline = session_.pipeline()](
                const Progress& /*progress*/) { return readOutsideColumns(path, pipeline); },
            [this, file](const OutsideColumns& columns) {
              theirs_.path = file.toStdString();
              offerColumns(columns);
            },
            [this](const QString& message) {
              clear();
              verdict_->showError(message);
            }));
      });
}

void ReconcileCard::offerColumns(const OutsideColumns& columns) {
  if (!columns_->offer(columns)) return askForColumns();
  theirs_.columns = columns_->roles();
  clear();
  count();
}

void ReconcileCard::askForColumns() {
  clear();
  invitation_->hide();
  columns_->show();
}

void ReconcileCard::clear() {
  progress_->abandon();
  found_.reset();
  verdict_->hide();
  answer_->hide();
  columns_->hide();
  invitation_->show();
  askColumns_->setHidden(theirs_.path.empty());
  raw_->setHidden(theirs_.path.empty());
  setNote(session_.span(request_.windows));
}

void ReconcileCard::count() {
  progress_->abandon();
  invitation_->hide();
  countedAfter_ = session_.status().lastAudit;
  theirs_.zone = session_.zone().name() == "UTC" ? std::nullopt : std::optional(session_.zone());
  progress_->follow(Jobs::of(session_).start(
      "Reconcile", this,
      [client = session_.client(), request = request_, file = theirs_,
       pipeline = session_.pipeline(),
       conventions = session_.status().conventions](const Progress& progress) {
        ReconcileRequest asked = request;
        if (!file.path.empty()) asked.against = readOutsideTotals(file, pipeline, conventions);
        return std::pair(client->reconcile(asked, progress), std::move(asked.against));
      },
      [this](std::pair<Reconciliation, std::optional<OutsideTotals>> found) {
        showAnswer(std::move(found.first));
        if (found.second)
          Q_EMIT theirTotalsRead(std::make_shared<const OutsideTotals>(std::move(*found.second)));
      },
      [this](const QString& message) {
        const bool cancelled = progress_->job()->cancelled();
        cancelled || theirs_.path.empty() ? clear() : askForColumns();
        if (!cancelled) verdict_->showError(message);
      }));
}

void ReconcileCard::showAnswer(Reconciliation found) {
  progress_->follow(nullptr);
  found_ = std::make_shared<const Reconciliation>(std::move(found));
  Verdict verdict = verdictOn(*found_, session_.pipeline());
  if (found_->expiredBefore) {
    const std::string note = describeExpired(session_.minute(*found_->expiredBefore).toStdString());
    verdict.detail = (verdict.detail + ' ' + qt(note)).trimmed();
  }
  verdict_->showMessage(verdict.tone, verdict.headline, verdict.detail);
  const QVariant chosen = unit_->currentData();
  unit_->clear();
  for (const auto& [unit, balance] : found_->totals())
    unit_->addItem(unit.empty() ? "No unit" : userText(unit), QByteArray::fromStdString(unit));
  unit_->setCurrentIndex(std::max(unit_->findData(chosen), 0));
  unit_->setVisible(unit_->count() > 1);
  showShares();
  differences_->setRows(differencesOf(*found_));
  const Time now = wallClockNow();
  const QString source =
      theirs_.path.empty()
          ? "Counted from the raw records"
          : "Read from " + QFileInfo(qt(theirs_.path)).fileName() +
                (theirs_.zone ? ", in " + qt(theirs_.zone->name()) + " time," : "");
  source_->setText(source + " at " + session_.timeOfDay(now));
  answer_->show();
}

void ReconcileCard::showShares() {
  const std::string unit = unit_->currentData().toByteArray().toStdString();
  const Balance balance = found_->totals().at(unit);
  std::vector<ShareRow> shares = sharesOf(balance, unit);
  if (found_->unreadable > 0)
    shares.push_back({.share = Share::Invalid, .totals = {found_->unreadable}, .unreadable = true});
  shares_->setRows(shares);
  shareView_->setTotals(batchCells(session_, balance.batch, unit));
  shareView_->setFixedHeight(shareView_->heightFor(static_cast<int>(shares.size())));
}

void ReconcileCard::openShare(const QModelIndex& index) {
  const ShareRow* row = shares_->rowAt(index.row());
  if (row == nullptr) return;
  // A filter by time or key would leave out the entries that have none.
  if (row->unreadable && (found_->undated > 0 || found_->rows.empty())) {
    Q_EMIT entriesRequested(*entriesOf(Share::Invalid, {}));
    return;
  }
  if (found_->rows.empty()) return;
  // The windows that were counted may reach past the ends of the range.
  const TimeRange counted{
      std::min(request_.windows.from, found_->rows.front().windowKey.window.from),
      std::max(request_.windows.to, found_->rows.back().windowKey.window.to)};
  if (row->share == Share::Published || row->share == Share::Excluded) {
    EventFilter events{
        .set = row->share == Share::Excluded ? EventSet::Excluded : EventSet::Counted,
        .eventTime = counted,
        .key = request_.key};
    if (const auto field = Units(session_.pipeline()).field(); field && found_->byUnit.size() > 1)
      events.key.push_back({*field, row->unit});
    Q_EMIT eventsRequested(events);
  } else if (std::optional<EntryFilter> filter = entriesOf(row->share, counted)) {
    if (!row->unreadable) filter->key = request_.key;
    if (const auto field = Units(session_.pipeline()).field();
        field && !row->unreadable && found_->byUnit.size() > 1)
      filter->key.push_back({*field, row->unit});
    Q_EMIT entriesRequested(*filter);
  }
}

void ReconcileCard::openDifference(const QModelIndex& index) {
  const ResultBalance* row = differences_->rowAt(index.row());
  if (row == nullptr) return;
  EntryFilter filter{.eventTime = row->windowKey.window, .key = request_.key};
  const std::vector<std::string>& fields = session_.pipeline().fields.keys;
  for (KeyMatch match : matchOf(row->windowKey.key)) {
    match.field = std::ranges::find(fields, found_->keyFields[match.field]) - fields.begin();
    if (std::ranges::count(filter.key, match) == 0) filter.key.push_back(match);
  }
  Q_EMIT entriesRequested(filter);
}

}  // namespace tidemark::ui
