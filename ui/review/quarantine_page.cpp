#include "ui/review/quarantine_page.h"

#include "ui/payload/breakdown_card.h"
#include "ui/review/entry_browser.h"
#include "ui/review/entry_card.h"
#include "ui/review/group_table.h"

namespace tidemark::ui {

QuarantinePage::QuarantinePage(Session& session)
    : ReviewPage(session),
      groups_(new GroupTable(session)),
      entries_(new EntryBrowser(session)),
      breakdown_(new BreakdownCard(session, EntryFilter())) {
  auto* payload = new EntryCard(session);
  arrange(groups_, split("quarantine", entries_, payload, 200), breakdown_);
  showBreakdown(false);
  WhereBox* where = entries_->bar()->where();
  connect(entries_->breakDownButton(), &QPushButton::clicked, this,
          [this] { showBreakdown(true); });
  connect(breakdown_, &BreakdownCard::closeRequested, this, [this] { showBreakdown(false); });
  connect(breakdown_, &BreakdownCard::valueChosen, where, &WhereBox::narrow);
  connect(breakdown_, &BreakdownCard::fieldsFound, where, &WhereBox::setFields);

  connect(groups_, &GroupTable::chosen, this,
          [this](const EntryGroup& group) { entries_->setFilter(groups_->entriesIn(group)); });
  connect(groups_, &GroupTable::actionRequested, this, &QuarantinePage::actOn);
  connect(groups_, &GroupTable::holdRequested, this,
          [this](bool hold) { panel()->review(scheduleRequest(hold)); });
  connect(entries_, &EntryBrowser::filterChanged, this, [this] {
    filtered_ = true;
    groups_->followFilter(entries_->filter());
    breakdown_->setScope(entries_->filter());
  });
  connect(entries_, &EntryBrowser::currentChanged, payload,
          [this, payload] { payload->setEntry(entries_->currentEntry()); });
  connect(entries_, &EntryBrowser::reviewRequested, this, &QuarantinePage::review);
  connect(entries_, &EntryBrowser::approvalsRequested, panel(), &ReviewPanel::approvalsRequested);
  connect(payload, &EntryCard::traceRequested, this,
          [this](const std::string& eventId) { Q_EMIT navigate(TraceRequest{eventId}); });
  connect(payload, &EntryCard::amendRequested, this, [this](const Entry& entry) {
    panel()->review(
        {{.action = Action::Amend, .entries = {entry.id}}, "entry " + std::to_string(entry.id)},
        new AmendForm(entry));
  });
  connect(panel(), &ReviewPanel::decided, entries_, &EntryBrowser::clearSelection);
  connect(panel(), &ReviewPanel::openChanged, this, [this](bool open) {
    reviewing_ = open;
    shareHeight();
  });
}

void QuarantinePage::reveal(const Destination& destination) {
  if (const auto* filter = std::get_if<EntryFilter>(&destination)) entries_->setFilter(*filter);
}

void QuarantinePage::refresh() {
  groups_->refresh();
  if (!filtered_) entries_->setFilter({.reasonsAsGrouped = true, .status = EntryStatus::Pending});
  entries_->refresh();
  breakdown_->refresh();
}

void QuarantinePage::showBreakdown(bool wanted) {
  entries_->bar()->showWhere(wanted);
  showAside(wanted);
}

void QuarantinePage::actOn(const EntryGroup& group) {
  if (group.reason == Reason::PastCutoff) {
    Q_EMIT navigate(PageId::Approvals);
    return;
  }
  const EntryFilter filter = groups_->entriesIn(group);
  if (filter != entries_->filter()) entries_->setFilter(filter);
  for (const Action action : {Action::Approve, Action::Retry, Action::Reject}) {
    if (suits(action, group.reason)) return review(requestFor(action, filter));
  }
}

void QuarantinePage::review(const ReviewRequest& request) {
  const bool retry = request.decision.action == Action::Retry;
  panel()->review(request, retry ? new FixForm(session(), request.decision) : nullptr);
}

void QuarantinePage::resizeEvent(QResizeEvent* event) {
  ReviewPage::resizeEvent(event);
  shareHeight();
}

// On a low screen, the groups make room for a review.
void QuarantinePage::shareHeight() {
  constexpr int kRoomForBoth = 740;
  groups_->setVisible(!reviewing_ || height() >= kRoomForBoth);
}

}  // namespace tidemark::ui
