#pragma once

#include "ui/core/session.h"
#include "ui/payload/payload_card.h"

namespace tidemark::ui {

// The payload of one quarantine entry, and what is known about it.
class EntryCard : public PayloadCard {
  Q_OBJECT

 public:
  explicit EntryCard(const Session& session);
  // Null: none is selected.
  void setEntry(const Entry* entry);

 Q_SIGNALS:
  void traceRequested(const std::string& eventId);
  void amendRequested(const tidemark::Entry& entry);

 private:
  [[nodiscard]] std::vector<FactRow> factsOfEntry() const;

  const Session& session_;
  Entry entry_;
  QPushButton* trace_;
  QPushButton* amend_;
};

}  // namespace tidemark::ui
