#pragma once

#include "ui/core/paged_table.h"
#include "ui/core/session.h"
#include "ui/kit/card.h"
#include "ui/kit/fitted_table.h"

namespace tidemark::ui {

// Every revision of one result: its kind, its change, its cause, and who made it.
class HistoryCard : public Card {
  Q_OBJECT

 public:
  struct Step {
    Revision revision;
    std::optional<AuditRecord> decision;
  };

  explicit HistoryCard(const Session& session);
  // Null: none is selected.
  void setResult(const Result* result);

 private:
  const Session& session_;
  std::optional<Revision> latest_;
  PagedTable<Step>* steps_;
};

}  // namespace tidemark::ui
