#pragma once

#include <memory>
#include <set>

#include "ui/core/paged_table.h"
#include "ui/core/session.h"

namespace tidemark::ui {

using Changes = std::shared_ptr<const std::vector<ResultChange>>;

// The sum of a window's changes, or the change to one of its keys.
struct ChangeRow {
  Window window;
  std::optional<Key> key;
  Totals before;
  Totals after;
};

// What a decision does to results: one row for each window, which expands to its keys.
class ChangeTable : public PagedTable<ChangeRow> {
 public:
  ChangeTable(const Session& session, QObject* parent);

  // `changes` are by window, then key.
  void setChanges(Changes changes);
  [[nodiscard]] const ChangeRow& total() const { return total_; }
  [[nodiscard]] const ChangeRow& first() const { return first_; }
  // One for each column.
  [[nodiscard]] std::vector<Cell> totalCells() const;

  [[nodiscard]] bool isExpanded(Window window) const { return expanded_.contains(window); }
  void setExpanded(Window window, bool expanded);

 private:
  void arrange();

  const Session& session_;
  Changes changes_;
  std::set<Window> expanded_;
  ChangeRow total_;
  ChangeRow first_;
  std::int64_t windows_ = 0;
};

}  // namespace tidemark::ui
