#pragma once

#include <map>

#include "ui/decision/review_wording.h"
#include "ui/kit/card.h"
#include "ui/kit/exporter.h"
#include "ui/kit/fitted_table.h"
#include "ui/review/entry_filter_bar.h"
#include "ui/review/entry_table.h"

namespace tidemark::ui {

// Quarantine entries under a filter, and the decisions that suit the selection.
class EntryBrowser : public Card {
  Q_OBJECT

 public:
  explicit EntryBrowser(Session& session);

  [[nodiscard]] const EntryFilter& filter() const { return filter_; }
  void setFilter(const EntryFilter& filter);
  void refresh();
  [[nodiscard]] EntryFilterBar* bar() const { return bar_; }
  [[nodiscard]] QPushButton* breakDownButton() const { return breakDown_; }
  void clearSelection() { table_->clearSelection(); }
  // The one with the focus, if it is selected. Valid until control returns to the event loop.
  [[nodiscard]] const Entry* currentEntry() const;

 Q_SIGNALS:
  void filterChanged();
  void currentChanged();
  void reviewRequested(const tidemark::ui::ReviewRequest& request);
  void approvalsRequested();

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  [[nodiscard]] Export exportOfMatches() const;
  void load();
  void updateFooter();
  [[nodiscard]] std::optional<std::vector<const Entry*>> selectedIfLoaded() const;
  [[nodiscard]] bool canDecide(Action action, const Entry& entry) const;
  [[nodiscard]] std::int64_t countToDecide(Action action) const;
  void decideSelection(Action action);

  Session& session_;
  EntryFilter filter_;
  bool allMatches_ = false;
  EntryTable* entries_;
  FittedTable* table_;
  Exporter* exporter_;
  QPushButton* export_;
  EntryFilterBar* bar_;
  Label* count_ = new Label({}, Tone::Muted);
  QPushButton* selectAll_;
  QPushButton* breakDown_;
  QPushButton* proposals_;
  std::map<Action, QPushButton*> decide_;
};

// A request for every pending entry that matches, named after its reason if it has only one.
[[nodiscard]] ReviewRequest requestFor(Action action, const EntryFilter& filter);

}  // namespace tidemark::ui
