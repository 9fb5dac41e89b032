#pragma once

#include <map>
#include <memory>
#include <set>

#include "ui/core/paged_table.h"
#include "ui/core/session.h"

namespace tidemark::ui {

using Changes = std::shared_ptr<const std::vector<ResultChange>>;

// The sum of a window's changes in one unit; or the change to one of its keys, or to one measure of
// that.
struct ChangeRow {
  Window window;
  std::string unit;
  std::optional<Key> key;
  Totals before;
  Totals after;
  std::optional<std::size_t> measure;  // an index into Pipeline::measures
};
using ChangesByUnit = std::map<std::string, ChangeRow>;

// What a decision does to results: one row for each window and unit, which expands to its keys.
class ChangeTable : public PagedTable<ChangeRow> {
 public:
  ChangeTable(const Session& session, QObject* parent);

  // `changes` are by window, then key.
  void setChanges(Changes changes);
  [[nodiscard]] const ChangesByUnit& total() const { return total_; }
  // In the first window that each unit has.
  [[nodiscard]] const ChangesByUnit& first() const { return first_; }
  // One for each column.
  [[nodiscard]] std::vector<Cell> totalCells() const;

  [[nodiscard]] bool isExpanded(Window window) const { return expanded_.contains(window); }
  void setExpanded(Window window, bool expanded);

 private:
  void arrange();
  void addKeyRows(std::vector<ChangeRow>& rows, const ResultChange& change,
                  const std::string& unit) const;

  const Session& session_;
  Changes changes_;
  std::set<Window> expanded_;
  ChangesByUnit total_;
  ChangesByUnit first_;
  std::int64_t windows_ = 0;
};

}  // namespace tidemark::ui
