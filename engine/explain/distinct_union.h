#pragma once

#include <absl/container/flat_hash_set.h>

#include "engine/domain/window_grid.h"
#include "engine/store/results/revision_table.h"
#include "engine/store/store_ledger.h"

namespace tidemark {

// Counts the different values of several results together, from the values that the store keeps.
class DistinctUnion {
 public:
  using Values = absl::flat_hash_set<Hash128>;

  DistinctUnion(Database& db, const Pipeline& pipeline);

  // False if retention may have deleted its values.
  bool add(const ResultValue& result, DistinctId id, Values& values);

 private:
  StoreLedger ledger_;
  WindowGrid grid_;
  Time expired_;
};

}  // namespace tidemark
