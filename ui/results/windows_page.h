#pragma once

#include <QTimer>

#include "engine/api/comparison.h"
#include "ui/decision/review_page.h"

namespace tidemark::ui {

class CauseCard;
class ComparisonTable;
class Exporter;
class HistoryCard;
class KeyPicker;
class RangePicker;
class ReconcileCard;
class RollUpTable;
class SincePicker;
class TotalsChart;

// Results over event time as a chart and a table, the revisions of one, what has changed since a
// time, and the reconciliation of a range.
class WindowsPage : public ReviewPage {
  Q_OBJECT

 public:
  explicit WindowsPage(Session& session);
  void reveal(const Destination& destination) override;

 protected:
  void refresh() override;

 private:
  [[nodiscard]] QWidget* makeFilterCard();
  [[nodiscard]] QWidget* makeResults();
  [[nodiscard]] ResultFilter chosenFilter() const;
  [[nodiscard]] std::optional<RollUpRequest> chosenRollUp() const;
  [[nodiscard]] std::optional<std::vector<std::size_t>> chosenGroupBy() const;
  [[nodiscard]] std::optional<CompareRequest> chosenComparison() const;
  // That of the selected row of whichever table is in sight, or else that of the page.
  [[nodiscard]] ResultFilter selectedFilter() const;
  void offerRollUps();
  void offerComparison();
  void openEvents();
  void askForReport(Exporter* exporter);
  void load();
  void loadTable();
  void openPeriod(const QModelIndex& index);
  void followSelection();
  void chooseRange();
  void recompute();

  std::optional<ResultFilter> loaded_;
  std::optional<RollUpRequest> rolledUp_;
  std::optional<CompareRequest> compared_;
  bool selectOnlyRow_ = false;
  QLineEdit* search_;
  QTimer typing_;
  RangePicker* times_;
  KeyPicker* keys_;
  QComboBox* state_;
  SincePicker* since_;
  PagedTable<Result>* results_;
  FittedTable* table_;
  QComboBox* period_;
  QComboBox* groupBy_;
  RollUpTable* rollUps_;
  FittedTable* rollUpTable_;
  ComparisonTable* comparison_;
  FittedTable* comparisonTable_;
  CauseCard* causes_;
  Card* resultsCard_ = new Card("Results");
  TotalsChart* chart_;
  Banner* error_ = new Banner;
  HistoryCard* history_;
  ReconcileCard* reconciliation_;
};

}  // namespace tidemark::ui
