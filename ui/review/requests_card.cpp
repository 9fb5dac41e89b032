#include "ui/review/requests_card.h"

#include "engine/base/text.h"
#include "ui/core/review_cells.h"
#include "ui/kit/controls.h"
#include "ui/kit/rows.h"

namespace tidemark::ui {
namespace {

std::vector<PagedTable<ApprovalRequest>::Field> requestFields(const Session* session) {
  using Row = ApprovalRequest;
  return {{{"Request", 48, true}, [](const Row& row) { return Cell{QString::number(row.id)}; }},
          {{"Status", 64},
           [](const Row& row) {
             return row.status == RequestStatus::Stale
                        ? Cell{"Stale", Tone::Muted, Shape::Cross, Tone::Warning}
                        : Cell{"Open", Tone::Text, Shape::Ring, Tone::Cutoff};
           }},
          {{"Asked", 96}, [=](const Row& row) { return mutedCell(session->minute(row.at)); }},
          {{"By", 48}, [](const Row& row) { return Cell{userText(row.by)}; }},
          {{"Why"}, [](const Row& row) { return Cell{userProse(row.why, ' ')}; }},
          {{"What it asks"}, [](const Row& row) { return Cell{userText(row.summary)}; }}};
}

}  // namespace

RequestsCard::RequestsCard(const Session& session)
    : Card("Requests", "Decisions that need a second person"),
      session_(session),
      requests_(new PagedTable<ApprovalRequest>(
          requestFields(&session),
          [](const ApprovalRequest& row) { return std::to_string(row.id); }, this)),
      table_(new FittedTable(requests_, "Requests")),
      decline_(secondaryButton("Decline…")),
      approve_(primaryButton("Review the request…")) {
  table_->setSelectionMode(QAbstractItemView::SingleSelection);
  table_->setOptionalColumns({2, 5});
  body()->addWidget(
      stackOf({divider(), table_, divider(), paddedRow({hint_, nullptr, decline_, approve_})}));
  connect(table_, &TableView::selectionUpdated, this, &RequestsCard::followSelection);
  connect(table_, &QTableView::activated, approve_, &QPushButton::click);
  connect(approve_, &QPushButton::clicked, this, [this] { answer(Action::ApproveRequest); });
  connect(decline_, &QPushButton::clicked, this, [this] { answer(Action::DeclineRequest); });
  connect(&session, &Session::statusChanged, this, [this] {
    if (session_.lost()) readAt_.reset();
  });
  followSelection();
}

// Listing previews each request, so it is done only after a decision, which is what makes one
// stale.
void RequestsCard::refresh() {
  const Status& status = session_.status();
  setVisible(status.unansweredRequests > 0);
  if (isHidden() || std::exchange(readAt_, status.lastAudit) == status.lastAudit) return;
  constexpr std::int64_t kMostInSight = 4;
  table_->setFixedHeight(
      table_->heightFor(static_cast<int>(std::min(status.unansweredRequests, kMostInSight))));
  requests_->updateSource(PagedTable<ApprovalRequest>::sourceOfAll([client = session_.client()] {
    std::vector<ApprovalRequest> found = client->requests();
    std::erase_if(found, [](const ApprovalRequest& row) { return row.answer.has_value(); });
    return found;
  }));
}

const ApprovalRequest* RequestsCard::chosen() const {
  if (table_->selectedCount() > 0) return requests_->rowAt(table_->currentIndex().row());
  return requests_->rowCount() == 1 ? requests_->rowAt(0) : nullptr;
}

void RequestsCard::followSelection() {
  const ApprovalRequest* request = chosen();
  QString whyNot = session_.whyNot(Role::Approver, "answer a request");
  if (whyNot.isEmpty() && request != nullptr && request->by == session_.info().user.name)
    whyNot = "Another approver must answer it.";
  const bool isStale = request != nullptr && request->status == RequestStatus::Stale;
  decline_->setEnabled(request != nullptr && whyNot.isEmpty());
  approve_->setEnabled(decline_->isEnabled() && !isStale);
  hint_->setText(isStale && whyNot.isEmpty() ? "Its effect has changed. Decline it." : whyNot);
}

void RequestsCard::answer(Action action) {
  const ApprovalRequest* request = chosen();
  if (request == nullptr) return;
  Q_EMIT reviewWanted(
      {{.action = action, .request = request->id},
       fmt::format("{} request {}", action == Action::ApproveRequest ? "Approve" : "Decline",
                   request->id),
       fmt::format("{}: “{}”\n{}", printable(request->by), printable(request->why, 300),
                   printable(request->summary, 600))});
}

}  // namespace tidemark::ui
