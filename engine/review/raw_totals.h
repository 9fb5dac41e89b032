#pragma once

#include <absl/container/flat_hash_map.h>

#include "engine/model/window_grid.h"
#include "engine/review/stored_records.h"

namespace tidemark {

// What results should be by their raw records: those that were counted, and the applied entries.
class RawTotals {
 public:
  explicit RawTotals(const WindowSettings& windows) : grid_(windows) {}

  // The pane of a valid event. The reference lasts until the next call.
  const Pane& add(const Record& event);

  [[nodiscard]] Totals of(const Pane& pane) const;
  [[nodiscard]] const absl::flat_hash_map<Pane, Totals>& all() const { return byPane_; }

 private:
  WindowGrid grid_;
  Pane pane_;  // reused, so that adding does not allocate
  absl::flat_hash_map<Pane, Totals> byPane_;
};

// A published result that differs from its raw records.
struct Repair {
  Pane pane;
  Totals delta;
  RevisionId base = 0;  // the revision that it differed from

  static auto packed(auto& self) { return std::tie(self.pane, self.delta, self.base); }
};

// Rebuilds the windows that lie in `windows`, which must be closed, from the journal.
[[nodiscard]] std::vector<Repair> findRepairs(Database& db, TimeRange windows,
                                              const Progress& progress);

}  // namespace tidemark
