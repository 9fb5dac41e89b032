#pragma once

#include <absl/container/flat_hash_map.h>

#include "engine/domain/ledger.h"
#include "engine/explain/window_sums.h"

namespace tidemark {

// What results should be by their raw records: those that were counted, and the applied entries.
class RawTotals {
 public:
  explicit RawTotals(const WindowSettings& windows) : sums_(windows) {}

  void add(const Record& event);
  // Leaves it empty.
  [[nodiscard]] absl::flat_hash_map<WindowKey, Totals> take();

 private:
  WindowSums<Totals> sums_;
  absl::flat_hash_map<Key, std::vector<DistinctValue>> occurrences_;
};

}  // namespace tidemark
