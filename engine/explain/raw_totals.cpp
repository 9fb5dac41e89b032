#include "engine/explain/raw_totals.h"

#include <algorithm>

#include "engine/windowing/distinct_values.h"

namespace tidemark {

void RawTotals::add(const Record& event) {
  sums_.ofEvent(event.key, *event.eventTime) += {1, event.amount.value_or(Decimal())};
  if (event.distinct.empty()) return;
  occurrences_[absl::string_view(event.key.data(), event.key.size())].push_back(
      {hash128(event.distinct), *event.eventTime});
}

absl::flat_hash_map<WindowKey, Totals> RawTotals::take() {
  absl::flat_hash_map<WindowKey, Totals> byWindowKey = sums_.take();
  if (occurrences_.empty()) return byWindowKey;
  absl::flat_hash_map<Key, std::vector<Window>> windowsOf;
  for (const auto& [windowKey, totals] : byWindowKey)
    windowsOf[windowKey.key].push_back(windowKey.window);
  for (auto& [key, occurrences] : std::exchange(occurrences_, {})) {
    std::vector<Window>& windows = windowsOf[key];
    std::ranges::sort(windows);
    const std::vector<std::int64_t> counts = countDistinctIn(windows, std::move(occurrences));
    for (std::size_t at = 0; at < windows.size(); ++at) {
      byWindowKey[{windows[at], key}].distinct = counts[at];
    }
  }
  return byWindowKey;
}

}  // namespace tidemark
