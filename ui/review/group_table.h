#pragma once

#include "ui/core/paged_table.h"
#include "ui/core/query.h"
#include "ui/core/session.h"
#include "ui/kit/card.h"
#include "ui/kit/fitted_table.h"

namespace tidemark::ui {

// The groups of pending entries, each with the action that suits it.
class GroupTable : public Card {
  Q_OBJECT

 public:
  explicit GroupTable(const Session& session);

  void refresh();
  // Counts only the entries that have the filter's key, times and text, and marks the group that
  // the filter shows, if it is one.
  void followFilter(const EntryFilter& filter);
  // Those of the group's entries that the table counts.
  [[nodiscard]] EntryFilter entriesIn(const EntryGroup& group) const;

 Q_SIGNALS:
  void chosen(const tidemark::EntryGroup& group);
  void actionRequested(const tidemark::EntryGroup& group);
  void holdRequested(bool hold);

 private:
  void showGroups(const std::vector<EntryGroup>& groups);
  void dressRows();
  void addButton(const QModelIndex& index);

  const Session& session_;
  PagedTable<EntryGroup>* groups_;
  FittedTable* table_;
  Label* count_ = new Label({}, Tone::Muted);

  EntryFilter marked_;
  EntryFilter scope_;
  Query reading_;

  bool dressing_ = false;
};

}  // namespace tidemark::ui
