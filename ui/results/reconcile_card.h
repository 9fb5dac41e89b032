#pragma once

#include <QComboBox>

#include "ui/kit/card.h"
#include "ui/kit/exporter.h"
#include "ui/kit/fitted_table.h"
#include "ui/results/balance_tables.h"
#include "ui/results/column_form.h"

namespace tidemark::ui {

// A range's batch total beside what was published, with a cause for each part of the difference.
class ReconcileCard : public Card {
  Q_OBJECT

 public:
  explicit ReconcileCard(Session& session);

  // It reads every raw record in the range, so it starts by itself only on a range with two ends.
  void setScope(TimeRange windows, const std::vector<KeyMatch>& key);
  // Counts again if a decision has been made since it last counted.
  void refresh();

 Q_SIGNALS:
  void yesterdayRequested();
  void entriesRequested(const tidemark::EntryFilter& filter);
  void eventsRequested(const tidemark::EventFilter& filter);
  // Null once the raw records are used again.
  void theirTotalsRead(const std::shared_ptr<const tidemark::OutsideTotals>& theirs);

 private:
  [[nodiscard]] QWidget* makeInvitation();
  [[nodiscard]] QWidget* makeAnswer();
  [[nodiscard]] Export exportOfRows() const;
  void askForFile();
  void offerColumns(const OutsideColumns& columns);
  void askForColumns();
  void count();
  void clear();
  void showAnswer(Reconciliation found);
  void showShares();
  void openShare(const QModelIndex& index);
  void openDifference(const QModelIndex& index);

  Session& session_;
  ReconcileRequest request_;
  OutsideFile theirs_;  // its path is empty while the raw records are counted
  std::shared_ptr<const Reconciliation> found_;
  AuditId countedAfter_ = 0;
  PagedTable<ShareRow>* shares_;
  FittedTable* shareView_;
  PagedTable<ResultBalance>* differences_;
  Banner* verdict_ = new Banner;
  JobBar* progress_ = new JobBar;
  Label* source_ = new Label({}, Tone::Muted);
  QComboBox* unit_;
  QPushButton* raw_;
  QPushButton* askColumns_;
  ColumnForm* columns_;
  QWidget* invitation_;
  QWidget* answer_;
};

}  // namespace tidemark::ui
