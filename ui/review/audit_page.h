#pragma once

#include <QCheckBox>

#include "ui/decision/review_page.h"

namespace tidemark::ui {

// Running jobs, and every decision: who made it, why, and what it changed.
class AuditPage : public ReviewPage {
  Q_OBJECT

 public:
  explicit AuditPage(Session& session);
  void reveal(const Destination& destination) override;

 protected:
  void refresh() override;

 private:
  [[nodiscard]] QWidget* makeLogCard();
  [[nodiscard]] QWidget* makeDetailCard();
  void load();
  void addJob(Job* job);
  void followSelection();
  void selectWanted();

  AuditId readAt_ = -1;
  AuditId wanted_ = 0;  // to be selected once the log is read
  AuditId selected_ = 0;
  int running_ = 0;
  bool reviewing_ = false;
  Card* jobs_ = new Card("Running", "Jobs go on while you use other pages");
  PagedTable<AuditRecord>* log_;
  FittedTable* table_;
  QCheckBox* scheduled_ = new QCheckBox("Show scheduled runs");
  Label* title_ = new Label({}, Tone::Text, TextSize::Large, QFont::DemiBold);

  ReceiptView* receipt_;
  QWidget* detail_ = nullptr;
  QPushButton* undo_;
};

}  // namespace tidemark::ui
