#pragma once

#include "ui/decision/review_page.h"

namespace tidemark::ui {

class BreakdownCard;
class EntryBrowser;
class GroupTable;

// Groups, then entries, then one payload.
class QuarantinePage : public ReviewPage {
  Q_OBJECT

 public:
  explicit QuarantinePage(Session& session);
  void reveal(const Destination& destination) override;

 protected:
  void refresh() override;
  void resizeEvent(QResizeEvent* event) override;

 private:
  void actOn(const EntryGroup& group);
  void review(const ReviewRequest& request);
  void showBreakdown(bool wanted);
  void shareHeight();

  GroupTable* groups_;
  EntryBrowser* entries_;
  BreakdownCard* breakdown_;
  bool filtered_ = false;
  bool reviewing_ = false;
};

}  // namespace tidemark::ui
