#include "ui/review/approvals_page.h"

#include "engine/api/wording.h"
#include "engine/base/text.h"
#include "ui/core/review_cells.h"
#include "ui/kit/checked_table.h"
#include "ui/kit/controls.h"
#include "ui/kit/rows.h"

namespace tidemark::ui {
namespace {

enum ProposalColumn : std::uint8_t { Events = 2, Before, After, Change, Percent };

std::vector<PagedTable<Proposal>::Field> proposalFields(const Session* session) {
  const PrimaryMeasure measure(session->pipeline());
  const auto unitOf = [=](const Proposal& row) { return measure.unitOf(row.windowKey.key); };
  std::vector<PagedTable<Proposal>::Field> fields{
      {{"Window", 96},
       [=](const Proposal& row) { return Cell{session->span(row.windowKey.window)}; }},
      {{keyTitle(session->pipeline())},
       [](const Proposal& row) { return Cell{keyText(row.windowKey.key)}; }},
      {{"Events", 48, true},
       [](const Proposal& row) {
         return mutedCell(qt(describeCountChange(row.after.count - row.before.count)));
       }},
      {{"Before", 64, true},
       [=](const Proposal& row) { return mutedCell(measure.value(row.before, unitOf(row))); }},
      {{"After", 64, true},
       [=](const Proposal& row) { return mutedCell(measure.value(row.after, unitOf(row))); }},
      {{"Change", 64, true},
       [=](const Proposal& row) {
         return strongCell(measure.change(row.after - row.before, unitOf(row)));
       }},
      {{"Of before", 48, true},
       [=](const Proposal& row) { return Cell{measure.percentChange(row.before, row.after)}; }},
  };
  if (session->pipeline().hasDistinct()) {
    fields.push_back({{"Distinct", 48, true},
                      [](const Proposal& row) { return distinctCell(row.before, row.after); }});
  }
  const std::vector<Measure>& measures = session->pipeline().measures;
  for (std::size_t at = 0; at < measures.size(); ++at) {
    fields.push_back(
        {{userText(measures[at].name), 48, true}, [at, of = measures[at]](const Proposal& row) {
           return mutedCell(
               qt(describeMeasureChange(of, row.before.measure(at), row.after.measure(at))));
         }});
  }
  return fields;
}

std::vector<Cell> totalsOfProposals(const std::vector<Proposal>& proposals,
                                    const Session& session) {
  if (proposals.empty()) return {};
  const Units units(session.pipeline());
  Proposal sum{.windowKey = proposals.front().windowKey};
  UnitTotals change;
  for (const Proposal& proposal : proposals) {
    sum.before += proposal.before.countAndSum();
    sum.after += proposal.after.countAndSum();
    const Totals own = proposal.after - proposal.before;
    change += {own.count, own.sum, units, proposal.windowKey.key};
  }
  const auto fields = proposalFields(&session);
  std::vector<Cell> cells{strongCell(qt(countOf(std::ssize(proposals), "proposal"))), {}};
  const bool oneUnit = change.sum() || !session.pipeline().hasAmounts();
  for (const std::size_t column : {Events, Before, After, Change, Percent}) {
    // An entry is in one proposal, but sliding windows share the events that they had before.
    const bool addsUp =
        column == Events || (oneUnit && (column == Change || !session.pipeline().window.slide));
    cells.push_back(addsUp ? strongCell(fields[column].cell(sum).text) : Cell());
  }
  if (!oneUnit) cells[Change] = strongCell(changesText(change));
  return cells;
}

// Not its id: that changes with each entry that joins it, and the selection would be lost.
std::string proposalIdentity(const Proposal& proposal) {
  return std::to_string(toMillis(proposal.windowKey.window.from)) + proposal.windowKey.key;
}

}  // namespace

ApprovalsPage::ApprovalsPage(Session& session)
    : ReviewPage(session),
      proposals_(new PagedTable<Proposal>(proposalFields(&session), proposalIdentity, this)),
      table_(new CheckedTable(proposals_, "Proposals")),
      reject_(secondaryButton({})),
      approve_(primaryButton({})),
      events_(new EntryTable(session, this)),
      eventsTable_(new FittedTable(events_, "Events of the proposal")),
      open_(linkButton("Open in Quarantine")),
      requests_(new RequestsCard(session)) {
  QWidget* proposals = split("approvals", makeProposalsCard(), makeEventsCard(), 232);
  arrange(nullptr, stackOf({requests_, proposals}, proposals, kGap));
  connect(requests_, &RequestsCard::reviewWanted, this,
          [this](const ReviewRequest& request) { panel()->review(request); });
  connect(table_, &TableView::selectionUpdated, this, &ApprovalsPage::followSelection);
  connect(reject_, &QPushButton::clicked, this, [this] { decide(Action::CutoffReject); });
  connect(approve_, &QPushButton::clicked, this, [this] { decide(Action::CutoffApprove); });
  connect(table_, &QTableView::activated, approve_, &QPushButton::click);
  connect(panel(), &ReviewPanel::decided, table_, &QTableView::clearSelection);
  events_->setRows({});
  followSelection();
}

QWidget* ApprovalsPage::makeProposalsCard() {
  auto* exporter = new Exporter(session());
  QPushButton* save = exporter->button("Export", "proposals",
                                       [this] { return exportOf(session().pipeline(), listed_); });
  save->setProperty("compact", true);
  proposalsCard_->header()->addWidget(save);
  table_->setOptionalColumns({Events, After});
  table_->setEmptyText("Nothing waits for approval",
                       "An event whose window is past the cutoff changes no result until someone "
                       "approves it here.");
  proposalsCard_->body()->addWidget(
      stackOf({exporter, paddedWhileShown(error_), divider(), table_, divider(),
               paddedRow({count_, nullptr, reject_, approve_})},
              table_));
  return proposalsCard_;
}

QWidget* ApprovalsPage::makeEventsCard() {
  eventsTable_->setOptionalColumns({EntryTable::Why, EntryTable::Standing, EntryTable::Arrived});
  eventsTable_->setEmptyText("No proposal is selected", "Select one to see the events behind it.");
  eventsCard_->header()->addWidget(open_);
  eventsCard_->body()->addWidget(stackOf({divider(), eventsTable_}, eventsTable_));
  connect(open_, &QPushButton::clicked, this, [this] { Q_EMIT navigate(entriesOf(*current_)); });
  connect(eventsTable_, &QTableView::activated, this, [this](const QModelIndex& index) {
    const Entry* entry = events_->rowAt(index.row());
    if (entry != nullptr && entry->eventId) Q_EMIT navigate(TraceRequest{*entry->eventId});
  });
  return eventsCard_;
}

void ApprovalsPage::refresh() {
  const Status& status = session().status();
  const std::pair now{pendingFor(status, Reason::PastCutoff), status.lastAudit};
  update();  // for a new time zone
  requests_->refresh();
  if (std::exchange(readAt_, now) == now) return;
  reading_.refresh(
      [client = session().client()] {
        std::vector<Proposal> found;
        client->proposals({}, [&](const Proposal& proposal) { found.push_back(proposal); });
        return std::make_shared<const std::vector<Proposal>>(std::move(found));
      },
      [this](const Proposals& proposals) { showProposals(proposals); },
      [this](const QString& message) {
        readAt_.reset();
        error_->showError(message);
      });
}

void ApprovalsPage::showProposals(const Proposals& proposals) {
  error_->hide();
  listed_ = proposals;
  proposals_->setRows(*proposals);
  table_->setTotals(totalsOfProposals(*proposals, session()));
  proposalsCard_->setNote(qt("Changes to results more than " +
                             describeDuration(session().pipeline().lateness.cutoff) + " old"));
}

void ApprovalsPage::followSelection() {
  const std::int64_t selected = table_->selectedCount();
  const std::int64_t listed = proposals_->rowCount();
  const std::string these = selected > 0 || listed < 2
                                ? countOf(selected > 0 ? selected : listed, "proposal")
                                : "all " + countOf(listed, "proposal");
  reject_->setText(qt("Reject " + these + "…"));
  approve_->setText(qt("Approve " + these + "…"));
  for (QPushButton* button : {reject_, approve_}) {
    button->setEnabled(listed > 0);
    forbid(button, session().whyNot(Role::Operator, "decide"));
  }
  count_->setText(selected == 0
                      ? QString()
                      : qt(describeCount(selected) + " of " + describeCount(listed) + " selected"));

  const Proposal* chosen = selected > 0 ? proposals_->rowAt(table_->currentIndex().row()) : nullptr;
  open_->setVisible(chosen != nullptr);
  if (chosen == nullptr) {
    if (std::exchange(current_, std::nullopt)) events_->setRows({});
    eventsCard_->setNote({});
    return;
  }
  if (!current_ || current_->windowKey != chosen->windowKey) {
    events_->load(entriesOf(*chosen));
  } else if (current_->id != chosen->id) {
    events_->refresh();
  }
  current_ = *chosen;
  eventsCard_->setNote(session().span(chosen->windowKey.window) + ", " +
                       keyText(chosen->windowKey.key));
}

void ApprovalsPage::decide(Action action) {
  if (table_->selectedCount() == 0) {
    panel()->review({{.action = action}});
    return;
  }
  proposals_->readRows(table_->selectedRanges(), [this, action](const std::vector<Proposal>& rows) {
    Decision decision{.action = action};
    for (const Proposal& proposal : rows) decision.proposals.push_back(proposal.id);
    if (!rows.empty()) panel()->review({decision});
  });
}

}  // namespace tidemark::ui
