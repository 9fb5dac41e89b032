#include "ui/pipelines/pipelines_page.h"

#include "engine/base/text.h"
#include "engine/health/diagnosis.h"
#include "ui/core/review_cells.h"
#include "ui/kit/card.h"
#include "ui/kit/controls.h"
#include "ui/kit/logo.h"
#include "ui/kit/rows.h"

namespace tidemark::ui {
namespace {

constexpr std::chrono::seconds kBetweenPolls{1};

Cell standingOf(Severity severity) {
  switch (severity) {
    case Severity::Good: return {"Healthy", Tone::Text, Shape::Dot, Tone::Good};
    case Severity::Neutral: return {"Idle", Tone::Muted, Shape::Square, Tone::Muted};
    case Severity::Warning: return {"Warning", Tone::Warning, Shape::Triangle, Tone::Warning};
    case Severity::Bad: break;
  }
  return {"Problem", Tone::Bad, Shape::Cross, Tone::Bad};
}

PipelinesPage::Row rowOfPipeline(const PipelineStatus& pipeline, const Diagnosis& diagnosis) {
  PipelinesPage::Row row{pipeline.name, standingOf(diagnosis.severity),
                         qt(diagnosis.headline + ' ' + diagnosis.detail)};
  if (!pipeline.status) return row;
  const Status& status = *pipeline.status;
  const auto counted = [](std::int64_t count, Tone tone) {
    return Cell{qt(describeCount(count)), count == 0 ? Tone::Muted : tone};
  };
  const std::optional<Duration> lag = status.health.watermarkLag();
  // The lag of an engine that does not run stands still, and would pass for the present.
  const bool isRunning =
      status.engine != EngineState::Stopped && !status.run.isStale(status.readAt);
  row.figures = {lag && isRunning ? Cell{qt(describeDuration(*lag))} : absentCell(),
                 counted(status.pendingEntries(), Tone::Text),
                 counted(std::ssize(status.alerts), Tone::Warning),
                 counted(status.unansweredRequests, Tone::Cutoff)};
  return row;
}

std::vector<PagedTable<PipelinesPage::Row>::Field> pipelineFields() {
  using Row = PipelinesPage::Row;
  std::vector<PagedTable<Row>::Field> fields{
      {{"Pipeline", 112}, [](const Row& row) { return strongCell(userText(row.name)); }},
      {{"Status", 88}, [](const Row& row) { return row.standing; }},
      {{"Headline"}, [](const Row& row) { return Cell{row.headline}; }}};
  for (std::size_t at = 0; const char* title : {"Watermark lag", "Pending", "Alerts", "Requests"}) {
    fields.push_back({{title, 64, true}, [figure = at++](const Row& row) {
                        return row.figures.empty() ? absentCell() : row.figures[figure];
                      }});
  }
  return fields;
}

}  // namespace

PipelinesPage::PipelinesPage(std::shared_ptr<const ServerLink> link, const ServerStatus& first)
    : link_(std::move(link)),
      rows_(new PagedTable<Row>(
          pipelineFields(), [](const Row& row) { return row.name; }, this)),
      table_(new FittedTable(rows_, "Pipelines")),
      ofServer_(new DesktopNotifier(link_->hostAndPort(), {}, this)) {
  setWindowTitle("Pipelines");
  QPushButton* signOut = secondaryButton("Sign out");
  QPushButton* open = primaryButton("Open the pipeline");
  auto* heading = new QHBoxLayout;
  heading->setContentsMargins(0, 4, 0, 4);
  heading->setSpacing(12);
  heading->addWidget(new Logo(24));
  heading->addWidget(new Label("Pipelines", Tone::Text, TextSize::Large, QFont::DemiBold));
  heading->addWidget(new Label(userText(fmt::format("On {}, as {} ({})", link_->hostAndPort(),
                                                    first.user.name, nameOf(first.user.role))),
                               Tone::Muted, TextSize::Medium),
                     1);
  heading->addWidget(signOut);
  table_->setSelectionMode(QAbstractItemView::SingleSelection);
  table_->setRowHeight(36);
  auto* note = new Label("The worst first. All are watched while one is open.", Tone::Muted);
  auto* card = new Card;
  card->body()->addWidget(stackOf({table_, divider(), paddedRow({note, nullptr, open})}, table_));
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(kPadding, kGap, kPadding, kPadding);
  layout->setSpacing(kGap);
  layout->addLayout(heading);
  layout->addWidget(headline_);
  layout->addWidget(card, 1);
  setFocusProxy(table_);

  connect(signOut, &QPushButton::clicked, this, &PipelinesPage::signOutWanted);
  connect(open, &QPushButton::clicked, this, &PipelinesPage::openSelected);
  connect(table_, &QTableView::activated, this, &PipelinesPage::openSelected);
  connect(table_, &TableView::selectionUpdated, this, [this] {
    if (table_->selectedCount() == 0 && rows_->rowAt(0) != nullptr) table_->selectRow(0);
  });
  nextPoll_.setSingleShot(true);
  connect(&nextPoll_, &QTimer::timeout, this, &PipelinesPage::poll);
  accept(first.pipelines);
}

void PipelinesPage::poll() {
  polling_.run([link = link_] { return link->statuses().pipelines; },
               std::bind_front(&PipelinesPage::accept, this),
               std::bind_front(&PipelinesPage::lose, this));
}

void PipelinesPage::accept(std::vector<PipelineStatus> pipelines) {
  nextPoll_.start(kBetweenPolls);
  isLost_ = false;
  sortWorstFirst(pipelines);
  std::vector<Row> rows;
  std::int64_t troubled = 0;
  Severity worst = Severity::Good;
  for (const PipelineStatus& pipeline : pipelines) {
    const Diagnosis diagnosis = diagnose(pipeline);
    const bool waits = pipeline.status && pipeline.status->unansweredRequests > 0;
    const Severity severity =
        std::max(diagnosis.severity, waits ? Severity::Warning : Severity::Good);
    troubled += severity >= Severity::Warning ? 1 : 0;
    worst = std::max(worst, severity);
    rows.push_back(rowOfPipeline(pipeline, diagnosis));
    notify(pipeline);
  }
  trouble_ = {troubled, toneOf(worst)};
  const std::string all = countOf(std::ssize(rows), "pipeline");
  headline_->showMessage(toneOf(worst),
                         qt(troubled == 0 ? fmt::format("No problems in {}.", all)
                                          : fmt::format("{} of {} {} a look.", troubled, all,
                                                        troubled == 1 ? "needs" : "need")));
  rows_->setRows(std::move(rows));
  Q_EMIT changed();
}

void PipelinesPage::notify(const PipelineStatus& pipeline) {
  DesktopNotifier*& notifier = notifiers_[pipeline.name];
  const bool isNew = notifier == nullptr;
  if (isNew)
    notifier = new DesktopNotifier(pipeline.name, pipeline.status.value_or(Status()), this);
  if (pipeline.status) {
    unreadable_.erase(pipeline.name);
    notifier->follow(*pipeline.status, {});
  } else if (unreadable_.insert(pipeline.name).second && !isNew) {
    notifier->raise("The store cannot be read", printable(pipeline.failure));
  }
}

void PipelinesPage::lose(const QString& why) {
  nextPoll_.start(kBetweenPolls);
  headline_->showMessage(Tone::Bad, "The link to the server is down, so nothing is being watched.",
                         why + " The console keeps trying.");
  if (std::exchange(isLost_, true)) return;
  ofServer_->raise("The link to the server is down", why.toStdString());
  std::vector<Row> rows;
  rows.reserve(notifiers_.size());
  for (const auto& [name, notifier] : notifiers_)
    rows.push_back({name, {"Unknown", Tone::Muted, Shape::Ring, Tone::Muted}});
  trouble_ = {std::ssize(rows), Tone::Bad};
  rows_->setRows(std::move(rows));
  Q_EMIT changed();
}

void PipelinesPage::openSelected() {
  if (const Row* row = rows_->rowAt(table_->currentIndex().row())) Q_EMIT openWanted(row->name);
}

}  // namespace tidemark::ui
