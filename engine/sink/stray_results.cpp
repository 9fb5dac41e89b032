#include "engine/sink/stray_results.h"

#include "engine/base/packing.h"

namespace tidemark {

void StrayResults::add(const RevisionReader& message) {
  const std::optional<Window> window = message.window();
  if (!window) return;
  const auto [series, isNew] = indexes_.try_emplace(pack(message.series()), series_.size());
  if (isNew) series_.push_back(&series->first);
  Last& last = strays_[{window->from, window->to, series->second}];
  if (message.generation() >= last.generation)
    last = {message.generation(), message.isRetraction()};
}

void StrayResults::remove(const RevisionReader& message) {
  if (const std::optional<Window> window = message.window()) remove(*window, message.series());
}

void StrayResults::remove(const Stray& stray) {
  remove(stray.window, stray.series);
}

void StrayResults::remove(Window window, const SeriesName& series) {
  const auto known = indexes_.find(pack(series));
  if (known != indexes_.end()) strays_.erase({window.from, window.to, known->second});
}

Time StrayResults::firstFrom(Time time) const {
  const auto first = strays_.lower_bound({time, Time::min(), 0});
  return first == strays_.end() ? kDistantFuture : std::get<0>(first->first);
}

std::vector<StrayResults::Stray> StrayResults::startingIn(TimeRange starts,
                                                          std::size_t most) const {
  std::vector<Stray> found;
  for (auto at = strays_.lower_bound({starts.from, Time::min(), 0});
       at != strays_.end() && found.size() < most; ++at) {
    const auto& [from, to, series] = at->first;
    if (from >= starts.to) break;
    found.push_back({{from, to}, unpack<SeriesName>(*series_[series]), at->second.isRetraction});
  }
  return found;
}

}  // namespace tidemark
