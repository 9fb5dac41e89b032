#include "engine/windowing/edit.h"

#include <algorithm>

#include "engine/windowing/distinct_values.h"

namespace tidemark {

void Edit::add(const HeldEvent& event) {
  for (const DistinctId id : base_.distinctIds) {
    if (const auto value = event.distinctValue(id))
      added_[{id, event.key}].push_back({*value, event.time});
  }
  move(event, event.totals());
}

void Edit::remove(const HeldEvent& event) {
  if (event.entry >= std::ssize(removed_)) removed_.resize(2 * event.entry);
  removed_[event.entry] = true;
  move(event, event.totals().negated());
}

ResultChange Edit::outcomeOf(const WindowKey& windowKey) {
  ResultChange change = countAndSumOf(windowKey);
  for (const DistinctId id : base_.distinctIds) {
    const std::array window{windowKey.window};
    change.before.setDistinctCount(id, countDistinct(id, windowKey.key, window, false).front());
    change.after.setDistinctCount(id, countDistinct(id, windowKey.key, window, true).front());
  }
  return change;
}

void Edit::countDistinctAgain(std::map<WindowKey, ResultChange>& changes) {
  absl::flat_hash_map<Key, std::vector<Window>> windowsOf;
  for (auto& [windowKey, change] : changes) {
    change.after = change.after.withoutDistinct();
    if (change.after.count > 0) windowsOf[windowKey.key].push_back(windowKey.window);
  }
  for (const auto& [key, windows] : windowsOf) {
    for (const DistinctId id : base_.distinctIds) {
      const std::vector<std::int64_t> counts = countDistinct(id, key, windows, true);
      for (std::size_t at = 0; at < windows.size(); ++at)
        changes.at({windows[at], key}).after.setDistinctCount(id, counts[at]);
    }
  }
}

void Edit::findExtremesAgain(ResultChange& change) {
  if (std::ranges::none_of(change.after.measures, &Accumulator::isExtreme)) return;
  Totals remaining;
  for (const HeldEvent& event :
       base_.history.applied(change.windowKey.key, change.windowKey.window)) {
    if (!isRemoved(event.entry)) remaining += event.totals();
  }
  change.after.findExtremes(remaining);
}

std::vector<ResultChange> Edit::changes() {
  std::map<WindowKey, ResultChange> byWindowKey = countsAndSums();
  if (!base_.distinctIds.empty()) countDistinctAgain(byWindowKey);
  // Sessions are built anew from their parts, and so lose nothing by subtraction.
  if (!removed_.empty() && !base_.grid.hasSessions()) {
    for (auto& [windowKey, change] : byWindowKey) findExtremesAgain(change);
  }
  for (const auto& [windowKey, rebuilt] : repairs_) {
    byWindowKey.try_emplace(windowKey, changeOf(windowKey, totalsNow(windowKey), rebuilt));
  }
  std::vector<ResultChange> changes;
  for (auto& [windowKey, change] : byWindowKey) {
    if (change.before != change.after) changes.push_back(std::move(change));
  }
  return changes;
}

Totals Edit::totalsNow(const WindowKey& windowKey) {
  if (base_.frontiers.stageOf(windowKey.window) < Stage::Closed)
    return base_.open.totalsOf(windowKey);
  return base_.history.latest(windowKey).value_or(Revision()).totals;
}

Totals Edit::repaired(const WindowKey& windowKey, const Totals& now) const {
  const auto found = repairs_.find(windowKey);
  return found == repairs_.end() ? now : found->second;
}

ResultChange Edit::changeOf(const WindowKey& windowKey, const Totals& before,
                            const Totals& after) const {
  const Stage stage = base_.frontiers.stageOf(windowKey.window);
  RevisionKind kind = stage > Stage::Closed ? RevisionKind::Approved : RevisionKind::Recompute;
  if (base_.grid.hasSessions() && after.count == 0) kind = RevisionKind::Retraction;
  return {windowKey, before, after, stage < Stage::Closed, kind};
}

std::vector<std::int64_t> Edit::countDistinct(DistinctId id, const Key& key,
                                              std::span<const Window> windows, bool edited) {
  std::vector<DistinctValue> occurrences =
      countedValues(base_.history, base_.grid, id, key, windows);
  for (const HeldEvent& event :
       base_.history.applied(key, {windows.front().from, windows.back().to})) {
    const std::optional<Hash128> value = event.distinctValue(id);
    if (value && !(edited && isRemoved(event.entry))) occurrences.push_back({*value, event.time});
  }
  if (edited) std::ranges::copy(added_[{id, key}], std::back_inserter(occurrences));
  return countDistinctIn(windows, std::move(occurrences));
}

}  // namespace tidemark
