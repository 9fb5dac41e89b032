#pragma once

#include <absl/container/flat_hash_map.h>

#include "engine/domain/ledger.h"
#include "engine/explain/window_sums.h"

namespace tidemark {

// What results should be by their raw records: those that were counted, and the applied entries.
class RawTotals {
 public:
  explicit RawTotals(const Pipeline& pipeline)
      : sums_(pipeline.window), distinctIds_(distinctIdsOf(pipeline)) {}

  void add(const Record& event, CountedAs countedAs);
  // Leaves it empty.
  [[nodiscard]] absl::flat_hash_map<WindowKey, Totals> take();

 private:
  WindowSums<Totals> sums_;
  std::vector<DistinctId> distinctIds_;
  Totals event_;  // reused, so that adding does not allocate
  absl::flat_hash_map<std::pair<Key, DistinctId>, std::vector<DistinctValue>> occurrences_;
};

}  // namespace tidemark
