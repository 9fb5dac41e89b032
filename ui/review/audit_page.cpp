#include "ui/review/audit_page.h"

#include "ui/core/review_cells.h"
#include "ui/kit/controls.h"
#include "ui/kit/rows.h"

namespace tidemark::ui {
namespace {

std::vector<PagedTable<AuditRecord>::Field> auditFields(const Session* session) {
  return {
      {{"Id", 32, true}, [](const AuditRecord& row) { return mutedCell(QString::number(row.id)); }},
      {{"When", 96}, [=](const AuditRecord& row) { return mutedCell(session->minute(row.at)); }},
      {{"Who"}, [](const AuditRecord& row) { return Cell{userText(describeDeciders(row))}; }},
      {{"Action", 96},
       [](const AuditRecord& row) {
         Cell cell = cellOf(row.action);
         if (row.undoneBy) cell = {cell.text + ", undone", Tone::Muted, cell.shape};
         return cell;
       }},
      {{"Why"}, [](const AuditRecord& row) { return Cell{userProse(row.why, ' ')}; }},
      {{"What changed"},
       [](const AuditRecord& row) { return mutedCell(userText(describeAudit(row))); }},
  };
}

}  // namespace

AuditPage::AuditPage(Session& session)
    : ReviewPage(session),
      log_(new PagedTable<AuditRecord>(
          auditFields(&session), [](const AuditRecord& row) { return std::to_string(row.id); },
          this)),
      table_(new FittedTable(log_, "Audit log")),
      receipt_(new ReceiptView(session)),
      undo_(secondaryButton("Undo…", "undo")) {
  arrange(jobs_, makeLogCard(), makeDetailCard());
  jobs_->hide();
  scheduled_->setChecked(true);
  connect(panel(), &ReviewPanel::openChanged, this, [this](bool open) {
    reviewing_ = open;
    followSelection();
  });
  const Jobs& jobs = Jobs::of(session);
  for (Job* job : jobs.findChildren<Job*>()) addJob(job);
  connect(&jobs, &Jobs::started, this, &AuditPage::addJob);
  connect(scheduled_, &QCheckBox::toggled, this, &AuditPage::load);
  connect(table_, &TableView::selectionUpdated, this, &AuditPage::followSelection);
  connect(receipt_, &ReceiptView::entriesRequested, panel(), &ReviewPanel::entriesRequested);
  connect(receipt_, &ReceiptView::eventsRequested, panel(), &ReviewPanel::eventsRequested);
  connect(log_, &PagedModel::updated, this, &AuditPage::selectWanted);
  forbid(undo_, session.whyNot(Role::Operator, "decide"));
  connect(undo_, &QPushButton::clicked, this,
          [this] { panel()->review({{.action = Action::Undo, .undoes = selected_}}); });
  followSelection();
}

QWidget* AuditPage::makeLogCard() {
  auto* card = new Card("Audit log", "Newest first. A row opens what it changed.");
  auto* exporter = new Exporter(session());
  QPushButton* save = exporter->button("Export", "audit", [this] {
    const auto client = session().client();
    const AuditFilter oldestFirst{.withScheduled = scheduled_->isChecked()};
    return exportOf<AuditRecord>(
        session().pipeline(), [=] { return client->countAudit(oldestFirst); },
        [=](const Visitor<AuditRecord>& visit) { client->audit(oldestFirst, {}, visit); });
  });
  save->setProperty("compact", true);
  card->header()->addWidget(scheduled_);
  card->header()->addWidget(save);
  table_->setSelectionMode(QAbstractItemView::SingleSelection);
  table_->setEmptyText(
      "No decisions yet",
      "Each approval, rejection, retry, recompute and pipeline change is listed here.");
  card->body()->addWidget(stackOf({exporter, divider(), table_}, table_));
  return card;
}

QWidget* AuditPage::makeDetailCard() {
  auto* card = new Card;
  card->setAccessibleName("Decision");
  receipt_->addButton(undo_);
  card->body()->addWidget(stackOf({paddedRow({title_}, 12, 6), receipt_}, receipt_));
  detail_ = card;
  return card;
}

void AuditPage::reveal(const Destination& destination) {
  const auto* decision = std::get_if<DecisionRequest>(&destination);
  if (decision == nullptr) return;
  wanted_ = decision->id;
  scheduled_->setChecked(true);
  readAt_ = -1;
  refresh();
}

// With the scheduled runs, the log has every id, from the last down.
void AuditPage::selectWanted() {
  if (wanted_ == 0 || log_->state() != PagedModel::State::Ready) return;
  table_->selectRow(log_->rowCount() - static_cast<int>(std::exchange(wanted_, 0)));
}

void AuditPage::refresh() {
  const AuditId last = session().status().lastAudit;
  const AuditId before = std::exchange(readAt_, last);
  if (before < 0) {
    load();
  } else if (before != last || log_->state() == PagedModel::State::Failed) {
    log_->refresh();
  }
  followSelection();  // for a new time zone
  update();
}

void AuditPage::load() {
  const auto client = session().client();
  const AuditFilter filter{.withScheduled = scheduled_->isChecked(), .newestFirst = true};
  log_->setSource({[=] { return client->countAudit(filter); },
                   [=](Sort, Page page, const Visitor<AuditRecord>& visit) {
                     client->audit(filter, page, visit);
                   }});
}

void AuditPage::addJob(Job* job) {
  auto* bar = new JobBar;
  QWidget* row = paddedRow({bar}, 0, 12);
  jobs_->body()->addWidget(row);
  bar->follow(job);
  ++running_;
  jobs_->show();
  connect(job, &QObject::destroyed, this, [this, row] {
    delete row;
    jobs_->setHidden(--running_ == 0);
  });
}

void AuditPage::followSelection() {
  const AuditRecord* record =
      table_->selectedCount() > 0 ? log_->rowAt(table_->currentIndex().row()) : nullptr;
  detail_->setVisible(record != nullptr && !reviewing_);
  if (record == nullptr) return;
  selected_ = record->id;
  title_->setText(receiptTitle(*record));
  receipt_->setRecord(*record);
  undo_->setVisible(record->canBeUndone());
}

}  // namespace tidemark::ui
