#include "engine/explain/raw_totals.h"

#include <algorithm>

#include "engine/windowing/distinct_values.h"

namespace tidemark {

void RawTotals::add(const Record& event, CountedAs countedAs) {
  readEventTotals(event.amount, event.measures, countedAs, event_);
  sums_.ofEvent(event.key, *event.eventTime) += event_;
  for (const DistinctId id : distinctIds_) {
    if (const std::optional<Hash128> value = event.distinctValue(id))
      occurrences_[{Key(event.key), id}].push_back({*value, *event.eventTime});
  }
}

absl::flat_hash_map<WindowKey, Totals> RawTotals::take() {
  absl::flat_hash_map<WindowKey, Totals> byWindowKey = sums_.take();
  if (occurrences_.empty()) return byWindowKey;
  absl::flat_hash_map<Key, std::vector<Window>> windowsOf;
  for (const auto& [windowKey, totals] : byWindowKey)
    windowsOf[windowKey.key].push_back(windowKey.window);
  for (auto& [owner, occurrences] : std::exchange(occurrences_, {})) {
    const auto& [key, id] = owner;
    std::vector<Window>& windows = windowsOf[key];
    std::ranges::sort(windows);
    const std::vector<std::int64_t> counts = countDistinctIn(windows, std::move(occurrences));
    for (std::size_t at = 0; at < windows.size(); ++at) {
      byWindowKey[{windows[at], key}].setDistinctCount(id, counts[at]);
    }
  }
  return byWindowKey;
}

}  // namespace tidemark
