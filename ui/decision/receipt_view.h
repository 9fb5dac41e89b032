#pragma once

#include "ui/decision/outcome_view.h"
#include "ui/kit/exporter.h"

namespace tidemark::ui {

// A decision as the audit log has it: who, why and what changed.
class ReceiptView : public QWidget {
  Q_OBJECT

 public:
  explicit ReceiptView(Session& session);

  void setRecord(const AuditRecord& record);
  // At the right of the last row.
  void addButton(QPushButton* button) { buttons_->layout()->addWidget(button); }

 Q_SIGNALS:
  void entriesRequested(const tidemark::EntryFilter& filter);
  void eventsRequested(const tidemark::EventFilter& filter);

 private:
  Session& session_;
  AuditId shown_ = 0;
  bool excludes_ = false;
  Changes changes_;
  FactList* facts_ = new FactList;
  Banner* error_ = new Banner;
  OutcomeView* outcome_;
  Exporter* exporter_;
  QPushButton* export_;
  QPushButton* entries_;
  QWidget* buttons_;
  Query reading_;
};

}  // namespace tidemark::ui
