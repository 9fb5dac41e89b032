#pragma once

#include <QPushButton>

#include "ui/kit/banner.h"
#include "ui/kit/console_page.h"

namespace tidemark::ui {

// What happened to every record that carried one event id.
class TracePage : public ConsolePage {
  Q_OBJECT

 public:
  explicit TracePage(Session& session);
  void reveal(const Destination& destination) override;

 protected:
  void refresh() override;

 private:
  void trace();
  void showCopies(std::vector<TracedCopy> copies);
  void addCards();
  [[nodiscard]] QWidget* cardOf(const TracedCopy& copy, std::size_t number);

  std::string eventId_;
  // A trace is costly, so only a decision or a new time zone repeats it unasked.
  std::pair<AuditId, std::string> tracedAt_;
  std::vector<TracedCopy> copies_;
  Query tracing_;
  Banner* summary_ = new Banner(TextSize::Medium);
  QVBoxLayout* cards_ = new QVBoxLayout;
  QPushButton* more_;
};

}  // namespace tidemark::ui
