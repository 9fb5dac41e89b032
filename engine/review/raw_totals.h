#pragma once

#include <absl/container/flat_hash_map.h>

#include "engine/review/pane_sums.h"
#include "engine/review/stored_records.h"

namespace tidemark {

// What results should be by their raw records: those that were counted, and the applied entries.
class RawTotals {
 public:
  explicit RawTotals(const WindowSettings& windows) : sums_(windows) {}

  void add(const Record& event);
  // Leaves it empty.
  [[nodiscard]] absl::flat_hash_map<Pane, Totals> take();

 private:
  PaneSums<Totals> sums_;
  absl::flat_hash_map<Key, std::vector<Sighting>> sightings_;
};

// A published result that differs from its raw records.
struct Repair {
  Pane pane;
  Totals delta;
  RevisionId base = 0;  // the revision that it differed from

  static auto packed(auto& self) { return std::tie(self.pane, self.delta, self.base); }
};

// Rebuilds from the journal the windows that overlap `windows`, are closed, and are not past the
// cutoff.
[[nodiscard]] std::vector<Repair> findRepairs(Database& db, TimeRange windows,
                                              const Progress& progress);

}  // namespace tidemark
