#pragma once

#include <QPushButton>

#include "ui/core/paged_table.h"
#include "ui/core/session.h"
#include "ui/decision/review_wording.h"
#include "ui/kit/card.h"
#include "ui/kit/fitted_table.h"

namespace tidemark::ui {

// The decisions that wait for a second person. Hidden while there is none.
class RequestsCard : public Card {
  Q_OBJECT

 public:
  explicit RequestsCard(const Session& session);

  void refresh();

 Q_SIGNALS:
  void reviewWanted(const tidemark::ui::ReviewRequest& request);

 private:
  [[nodiscard]] const ApprovalRequest* chosen() const;
  void followSelection();
  void answer(Action action);

  const Session& session_;
  PagedTable<ApprovalRequest>* requests_;
  FittedTable* table_;
  Label* hint_ = new Label({}, Tone::Muted);
  QPushButton* decline_;
  QPushButton* approve_;
  std::optional<AuditId> readAt_;
};

}  // namespace tidemark::ui
