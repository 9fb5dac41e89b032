#pragma once

#include "ui/models/paged_table.h"
#include "ui/models/session.h"
#include "ui/widgets/card.h"
#include "ui/widgets/fitted_table.h"

namespace tidemark::ui {

// The groups of pending entries, each with the action that suits it.
class GroupTable : public Card {
  Q_OBJECT

 public:
  explicit GroupTable(const Session& session);

  void refresh();
  // Marks the group that the filter shows, if it is one.
  void markGroupOf(const EntryFilter& filter);

 Q_SIGNALS:
  void chosen(const tidemark::EntryGroup& group);
  void actionRequested(const tidemark::EntryGroup& group);

 private:
  void dressRows();
  void addButton(const QModelIndex& index);

  const Session& session_;
  PagedTable<EntryGroup>* groups_;
  FittedTable* table_;
  Label* count_ = new Label({}, Tone::Muted);

  EntryFilter marked_;

  bool dressing_ = false;
};

}  // namespace tidemark::ui
