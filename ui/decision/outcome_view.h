#pragma once

#include "ui/decision/change_table.h"
#include "ui/kit/fact_list.h"
#include "ui/kit/fitted_table.h"

namespace tidemark::ui {

// What a decision would do, or did: its figures, each window before and after, and what becomes of
// every entry.
class OutcomeView : public QWidget {
  Q_OBJECT

 public:
  explicit OutcomeView(const Session& session);
  void setOutcome(const Effect& effect, const Changes& changes, bool asPreview);

 private:
  const Session& session_;
  ChangeTable* changes_;
  FittedTable* table_;
  Label* change_;
  Label* percentName_ = new Label({}, Tone::Muted);
  Label* percent_;
  Label* revisionsName_;
  Label* revisions_;
  FactList* ledger_ = new FactList(FactList::Look::Ledger);
};

}  // namespace tidemark::ui
