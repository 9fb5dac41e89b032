#pragma once

#include <QComboBox>
#include <variant>

#include "ui/core/paged_table.h"
#include "ui/kit/banner.h"
#include "ui/kit/card.h"
#include "ui/kit/fitted_table.h"
#include "ui/kit/job_bar.h"

namespace tidemark::ui {

// What some entries or events have in common: their count by any field of the payload.
class BreakdownCard : public Card {
  Q_OBJECT

 public:
  using Scope = std::variant<EntryFilter, EventFilter>;

  // Later scopes are of the same kind.
  BreakdownCard(Session& session, Scope scope);

  // It counts only while it is in sight.
  void setScope(const Scope& scope);
  // Counts again if a decision has been made since it last counted.
  void refresh();

 Q_SIGNALS:
  void valueChosen(const std::string& condition);
  void fieldsFound(const std::vector<std::string>& names);
  void closeRequested();

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  void count();
  void showAnswer(Breakdown found);
  void offerFields(const std::vector<std::string>& names);
  void choose(const QModelIndex& index);

  Session& session_;
  Scope scope_;
  std::string field_;
  bool isStale_ = true;
  AuditId countedAfter_ = 0;
  QComboBox* fields_;
  Banner* finding_ = new Banner;
  JobBar* progress_ = new JobBar;
  PagedTable<ValueGroup>* groups_;
  FittedTable* table_;
  Label* note_;
};

}  // namespace tidemark::ui
