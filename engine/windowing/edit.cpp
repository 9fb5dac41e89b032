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

PaneChange Edit::outcomeOf(const Pane& pane) {
  PaneChange change = countAndSumOf(pane);
  if (base_.countsDistinct) {
    change.before.distinct = countDistinct(pane.key, std::array{pane.window}, false).front();
    change.after.distinct = countDistinct(pane.key, std::array{pane.window}, true).front();
  }
  return change;
}

std::vector<PaneChange> Edit::changes() {
  std::map<Pane, PaneChange> byPane = countsAndSums();
  if (base_.countsDistinct) {
    absl::flat_hash_map<Key, std::vector<Window>> windowsOf;
    for (auto& [pane, change] : byPane) {
      change.after.distinct = 0;
      if (change.after.count > 0) windowsOf[pane.key].push_back(pane.window);
    }
    for (const auto& [key, windows] : windowsOf) {
      const std::vector<std::int64_t> counts = countDistinct(key, windows, true);
      for (std::size_t at = 0; at < windows.size(); ++at) {
        byPane.at({windows[at], key}).after.distinct = counts[at];
      }
    }
  }
  for (const auto& [pane, delta] : repairs_) {
    const Totals before = totalsNow(pane);
    byPane.try_emplace(pane, changeOf(pane, before, before + delta));
  }
  std::vector<PaneChange> changes;
  for (auto& [pane, change] : byPane) {
    if (change.before != change.after) changes.push_back(std::move(change));
  }
  return changes;
}

Totals Edit::totalsNow(const Pane& pane) {
  if (base_.frontiers.stageOf(pane.window) < Stage::Closed) return base_.open.totalsOf(pane);
  return base_.history.latest(pane).value_or(Revision()).totals;
}

Totals Edit::repairOf(const Pane& pane) const {
  const auto found = repairs_.find(pane);
  return found == repairs_.end() ? Totals() : found->second;
}

PaneChange Edit::changeOf(const Pane& pane, Totals before, Totals after) const {
  const Stage stage = base_.frontiers.stageOf(pane.window);
  RevisionKind kind = stage > Stage::Closed ? RevisionKind::Approved : RevisionKind::Recompute;
  if (base_.grid.hasSessions() && after.count == 0) kind = RevisionKind::Retraction;
  return {pane, before, after, stage < Stage::Closed, kind};
}

std::vector<std::int64_t> Edit::countDistinct(const Key& key, std::span<const Window> windows,
                                              bool edited) {
  std::vector<Sighting> sightings = countedSightings(base_.history, base_.grid, key, windows);
  for (const HeldEvent& event :
       base_.history.applied(key, {windows.front().from, windows.back().to})) {
    if (event.value && !(edited && isRemoved(event.entry))) {
      sightings.push_back({*event.value, event.time});
    }
  }
  if (edited) std::ranges::copy(added_[key], std::back_inserter(sightings));
  return countDistinctIn(windows, std::move(sightings));
}

}  // namespace tidemark
