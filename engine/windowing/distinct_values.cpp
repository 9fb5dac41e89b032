#include "engine/windowing/distinct_values.h"

#include <algorithm>

namespace tidemark {

std::vector<Sighting> countedSightings(History& history, const WindowGrid& grid, const Key& key,
                                       std::span<const Window> windows) {
  std::vector<Sighting> found;
  if (windows.empty()) return found;
  const TimeRange all{windows.front().from, windows.back().to};
  Time readUpTo = kDistantPast;
  for (const Window window : windows) {
    while (readUpTo < window.to) {
      const TimeRange shelf = grid.shelfOf(std::max(readUpTo, window.from));
      std::ranges::copy_if(history.sightings(shelf.from, key), std::back_inserter(found),
                           [&](const Sighting& sighting) { return all.contains(sighting.at); });
      readUpTo = shelf.to;
    }
  }
  return found;
}

// One sweep, since sliding windows share most of their sightings.
std::vector<std::int64_t> countDistinctIn(std::span<const Window> windows,
                                          std::vector<Sighting> sightings) {
  std::ranges::sort(sightings, {}, &Sighting::at);
  std::vector<std::int64_t> counts;
  absl::flat_hash_map<Hash128, std::int64_t> inside;
  auto entering = sightings.begin();
  auto leaving = sightings.begin();
  for (const Window window : windows) {
    for (; entering != sightings.end() && entering->at < window.to; ++entering) {
      ++inside[entering->value];
    }
    for (; leaving != entering && leaving->at < window.from; ++leaving) {
      if (--inside[leaving->value] == 0) inside.erase(leaving->value);
    }
    counts.push_back(std::ssize(inside));
  }
  return counts;
}

// Of the windows that hold a time, the early ones may hold the value's sighting before it, and the
// late ones its sighting after it.
PaneSpan DistinctValues::note(const KeyPanes& panes, PaneSpan span, const Sighting& sighting) {
  Seen& seen = seenIn(panes);
  if (seen.sightings > 2 * seen.sightingsAfterPruning) prune(seen, panes.all().front().window.from);
  auto& times = seen.timesOf[sighting.value];
  const auto after = std::ranges::upper_bound(times, sighting.at);
  const auto begin = panes.all().begin();
  // A session may be cut between its periods later, so each piece must have its own values.
  bool isNewToPiece = false;
  if (grid_.hasSessions()) {
    const TimeRange period = grid_.periodOf(sighting.at);
    const Window session = panes.all()[span.first].window;
    const TimeRange piece{std::max(session.from, period.from), std::min(session.to, period.to)};
    isNewToPiece = (after == times.begin() || after[-1] < piece.from) &&
                   (after == times.end() || *after >= piece.to);
  }
  const auto firstThatIsNot = [&](const auto& holds) -> std::size_t {
    return std::partition_point(begin + static_cast<std::ptrdiff_t>(span.first),
                                begin + static_cast<std::ptrdiff_t>(span.end), holds) -
           begin;
  };
  if (after != times.begin()) {
    span.first =
        firstThatIsNot([&](const OpenPane& pane) { return pane.window.from <= after[-1]; });
  }
  if (after != times.end()) {
    span.end = firstThatIsNot([&](const OpenPane& pane) { return pane.window.to <= *after; });
  }
  if (span.size() > 0 || isNewToPiece || seen.hasApplied) {
    times.insert(after, sighting.at);
    ++seen.sightings;
    unsaved_[panes.key()].push_back(sighting);
  }
  return span;
}

std::int64_t DistinctValues::countIn(const KeyPanes& panes, Window window) {
  return std::ranges::count_if(seenIn(panes).timesOf, [&](const auto& value) {
    const auto first = std::ranges::lower_bound(value.second, window.from);
    return first != value.second.end() && *first < window.to;
  });
}

void DistinctValues::save() {
  for (auto& [key, sightings] : std::exchange(unsaved_, {})) {
    std::ranges::sort(sightings, {}, &Sighting::at);
    for (auto first = sightings.begin(); first != sightings.end();) {
      const TimeRange shelf = grid_.shelfOf(first->at);
      const auto end =
          std::ranges::lower_bound(first, sightings.end(), shelf.to, {}, &Sighting::at);
      history_.addSightings(shelf.from, key, std::span(std::exchange(first, end), end));
    }
  }
}

DistinctValues::Seen& DistinctValues::seenIn(const KeyPanes& panes) {
  const auto [found, isNew] = byKey_.try_emplace(panes.key());
  Seen& seen = found->second;
  if (!isNew) return seen;
  std::vector<Window> withValues;
  for (std::size_t index = 0; index < panes.all().size(); ++index) {
    if (panes.totalsAt(index).distinct > 0) withValues.push_back(panes.all()[index].window);
  }
  if (withValues.empty()) return seen;
  std::vector<Sighting> sightings = countedSightings(history_, grid_, panes.key(), withValues);
  for (const HeldEvent& event :
       history_.applied(panes.key(), {withValues.front().from, withValues.back().to})) {
    if (event.value) sightings.push_back({*event.value, event.time});
    seen.hasApplied = true;
  }
  std::ranges::sort(sightings, {}, &Sighting::at);
  for (const Sighting& sighting : sightings) seen.timesOf[sighting.value].push_back(sighting.at);
  seen.sightings = seen.sightingsAfterPruning = sightings.size();
  return seen;
}

void DistinctValues::prune(Seen& seen, Time firstStart) {
  seen.sightings = 0;
  for (auto at = seen.timesOf.begin(); at != seen.timesOf.end();) {
    auto& times = at->second;
    times.erase(times.begin(), std::ranges::lower_bound(times, firstStart));
    seen.sightings += times.size();
    if (times.empty()) {
      seen.timesOf.erase(at++);
    } else {
      ++at;
    }
  }
  seen.sightingsAfterPruning = seen.sightings;
}

}  // namespace tidemark
