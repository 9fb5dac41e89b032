#include "engine/explain/distinct_union.h"

#include "engine/store/catalog.h"
#include "engine/windowing/distinct_values.h"

namespace tidemark {

DistinctUnion::DistinctUnion(Database& db, const Pipeline& pipeline)
    : ledger_(db), grid_(pipeline.window), expired_(storedHealth(db).frontiers.expired) {}

bool DistinctUnion::add(const ResultValue& result, DistinctId id, Values& values) {
  if (result.window.to <= expired_ || !result.isLatest) return false;
  const Key key(result.key);
  for (const DistinctValue& one : countedValues(ledger_, grid_, id, key, std::array{result.window}))
    values.insert(one.value);
  for (const HeldEvent& event : ledger_.applied(key, result.window)) {
    if (const std::optional<Hash128> value = event.distinctValue(id)) values.insert(*value);
  }
  return true;
}

}  // namespace tidemark
