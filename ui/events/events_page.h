#pragma once

#include <QTimer>

#include "ui/decision/review_page.h"
#include "ui/kit/exporter.h"
#include "ui/kit/pickers.h"

namespace tidemark::ui {

class BreakdownCard;
class EventTable;
class PayloadCard;
class WhereBox;

// The events behind totals: to search, break down, export and exclude.
class EventsPage : public ReviewPage {
  Q_OBJECT

 public:
  explicit EventsPage(Session& session);
  void reveal(const Destination& destination) override;

 protected:
  void refresh() override;

 private:
  [[nodiscard]] QWidget* makeFilterCard();
  [[nodiscard]] QWidget* makeEventCard();
  [[nodiscard]] EventFilter chosenFilter() const;
  [[nodiscard]] const CountedEvent* currentEvent() const;
  void search();
  void followSelection();
  void showPayload();
  void exclude();

  std::optional<EventFilter> searched_;
  AuditId searchedAfter_ = 0;
  TimeRange arrival_;  // which only another page chooses
  QLineEdit* text_;
  QTimer typing_;
  QComboBox* set_;
  RangePicker* times_;
  KeyPicker* keys_;
  WhereBox* where_;
  Label* others_ = new Label({}, Tone::Muted);
  QWidget* othersRow_ = nullptr;
  JobBar* progress_ = new JobBar;
  Banner* message_ = new Banner;
  EventTable* events_;
  FittedTable* table_;
  Label* count_ = new Label({}, Tone::Muted);
  QPushButton* exclude_;
  PayloadCard* payload_;
  BreakdownCard* breakdown_;
};

}  // namespace tidemark::ui
