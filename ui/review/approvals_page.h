#pragma once

#include "ui/decision/review_page.h"
#include "ui/review/entry_table.h"
#include "ui/review/requests_card.h"

namespace tidemark::ui {

// Changes to results that are past the cutoff, which wait for a named approval.
class ApprovalsPage : public ReviewPage {
  Q_OBJECT

 public:
  explicit ApprovalsPage(Session& session);

 protected:
  void refresh() override;

 private:
  using Proposals = std::shared_ptr<const std::vector<Proposal>>;

  [[nodiscard]] QWidget* makeProposalsCard();
  [[nodiscard]] QWidget* makeEventsCard();
  void showProposals(const Proposals& proposals);
  void followSelection();
  void decide(Action action);

  Proposals listed_ = std::make_shared<const std::vector<Proposal>>();
  // What the listing was read at. While these stand still, so do the proposals.
  std::optional<std::pair<UnitTotals, AuditId>> readAt_;
  std::optional<Proposal> current_;
  Query reading_;
  PagedTable<Proposal>* proposals_;
  FittedTable* table_;
  Card* proposalsCard_ = new Card("Proposals");
  Banner* error_ = new Banner;
  Label* count_ = new Label({}, Tone::Muted);
  QPushButton* reject_;
  QPushButton* approve_;
  EntryTable* events_;
  FittedTable* eventsTable_;
  Card* eventsCard_ = new Card("Events");
  QPushButton* open_;
  RequestsCard* requests_;
};

}  // namespace tidemark::ui
