#pragma once

#include <QComboBox>

#include "ui/kit/card.h"
#include "ui/kit/fitted_table.h"
#include "ui/lateness/lateness_tables.h"

namespace tidemark::ui {

// Lateness by partition or by key, with one of them selected.
class ProfileCard : public Card {
  Q_OBJECT

 public:
  ProfileCard();

  // The analysis has events.
  void setAnalysis(std::shared_ptr<const LatenessAnalysis> analysis);
  void clear(const QString& placeholder);

 Q_SIGNALS:
  // Also when there is a new analysis. With nothing selected, it is that of all events.
  void selected(const tidemark::ui::ProfileRow& row);

 private:
  void showRows();

  std::shared_ptr<const LatenessAnalysis> analysis_;
  std::string identity_;  // of the selected row
  QComboBox* grouping_;
  PagedTable<ProfileRow>* rows_ = makeProfileTable(this);
  FittedTable* table_ = new FittedTable(rows_, "Lateness by partition or key");
};

}  // namespace tidemark::ui
