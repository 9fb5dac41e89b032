#include "engine/windowing/edit.h"

#include <algorithm>

#include "engine/windowing/distinct_values.h"

namespace tidemark {

void Edit::add(const HeldEvent& event) {
  if (event.value) added_[event.key].push_back({*event.value, event.time});
  move(event, event.totals());
}

void Edit::remove(const HeldEvent& event) {
  removed_.insert(event.entry);
  move(event, Totals() - event.totals());
}

ResultChange Edit::outcomeOf(const WindowKey& windowKey) {
  ResultChange change = countAndSumOf(windowKey);
  if (base_.countsDistinct) {
    change.before.distinct =
        countDistinct(windowKey.key, std::array{windowKey.window}, false).front();
    change.after.distinct =
        countDistinct(windowKey.key, std::array{windowKey.window}, true).front();
  }
  return change;
}

std::vector<ResultChange> Edit::changes() {
  std::map<WindowKey, ResultChange> byWindowKey = countsAndSums();
  if (base_.countsDistinct) {
    absl::flat_hash_map<Key, std::vector<Window>> windowsOf;
    for (auto& [windowKey, change] : byWindowKey) {
      change.after.distinct = 0;
      if (change.after.count > 0) windowsOf[windowKey.key].push_back(windowKey.window);
    }
    for (const auto& [key, windows] : windowsOf) {
      const std::vector<std::int64_t> counts = countDistinct(key, windows, true);
      for (std::size_t at = 0; at < windows.size(); ++at) {
        byWindowKey.at({windows[at], key}).after.distinct = counts[at];
      }
    }
  }
  for (const auto& [windowKey, delta] : repairs_) {
    const Totals before = totalsNow(windowKey);
    byWindowKey.try_emplace(windowKey, changeOf(windowKey, before, before + delta));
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

Totals Edit::repairOf(const WindowKey& windowKey) const {
  const auto found = repairs_.find(windowKey);
  return found == repairs_.end() ? Totals() : found->second;
}

ResultChange Edit::changeOf(const WindowKey& windowKey, Totals before, Totals after) const {
  const Stage stage = base_.frontiers.stageOf(windowKey.window);
  RevisionKind kind = stage > Stage::Closed ? RevisionKind::Approved : RevisionKind::Recompute;
  if (base_.grid.hasSessions() && after.count == 0) kind = RevisionKind::Retraction;
  return {windowKey, before, after, stage < Stage::Closed, kind};
}

std::vector<std::int64_t> Edit::countDistinct(const Key& key, std::span<const Window> windows,
                                              bool edited) {
  std::vector<DistinctValue> occurrences = countedValues(base_.history, base_.grid, key, windows);
  for (const HeldEvent& event :
       base_.history.applied(key, {windows.front().from, windows.back().to})) {
    if (event.value && !(edited && isRemoved(event.entry))) {
      occurrences.push_back({*event.value, event.time});
    }
  }
  if (edited) std::ranges::copy(added_[key], std::back_inserter(occurrences));
  return countDistinctIn(windows, std::move(occurrences));
}

}  // namespace tidemark
