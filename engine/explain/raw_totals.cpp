#include "engine/explain/raw_totals.h"

#include <algorithm>

#include "engine/windowing/distinct_values.h"

namespace tidemark {

void RawTotals::add(const Record& event) {
  sums_.ofEvent(event.key, *event.eventTime) += {1, event.amount.value_or(Decimal())};
  if (event.distinct.empty()) return;
  sightings_[absl::string_view(event.key.data(), event.key.size())].push_back(
      {hash128(event.distinct), *event.eventTime});
}

absl::flat_hash_map<Pane, Totals> RawTotals::take() {
  absl::flat_hash_map<Pane, Totals> byPane = sums_.take();
  if (sightings_.empty()) return byPane;
  absl::flat_hash_map<Key, std::vector<Window>> windowsOf;
  for (const auto& [pane, totals] : byPane) windowsOf[pane.key].push_back(pane.window);
  for (auto& [key, sightings] : std::exchange(sightings_, {})) {
    std::vector<Window>& windows = windowsOf[key];
    std::ranges::sort(windows);
    const std::vector<std::int64_t> counts = countDistinctIn(windows, std::move(sightings));
    for (std::size_t at = 0; at < windows.size(); ++at) {
      byPane[{windows[at], key}].distinct = counts[at];
    }
  }
  return byPane;
}

}  // namespace tidemark
