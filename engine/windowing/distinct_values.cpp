#include "engine/windowing/distinct_values.h"

#include <algorithm>

namespace tidemark {

std::vector<DistinctValue> countedValues(History& history, const WindowGrid& grid, DistinctId id,
                                         const Key& key, std::span<const Window> windows) {
  std::vector<DistinctValue> found;
  if (windows.empty()) return found;
  const TimeRange all{windows.front().from, windows.back().to};
  Time readUpTo = kDistantPast;
  for (const Window window : windows) {
    while (readUpTo < window.to) {
      const TimeRange bucket = grid.timeBucketOf(std::max(readUpTo, window.from));
      std::ranges::copy_if(
          history.occurrences(id, bucket.from, key), std::back_inserter(found),
          [&](const DistinctValue& occurrence) { return all.contains(occurrence.at); });
      readUpTo = bucket.to;
    }
  }
  return found;
}

// One sweep, since sliding windows share most of their occurrences.
std::vector<std::int64_t> countDistinctIn(std::span<const Window> windows,
                                          std::vector<DistinctValue> occurrences) {
  std::ranges::sort(occurrences, {}, &DistinctValue::at);
  std::vector<std::int64_t> counts;
  absl::flat_hash_map<Hash128, std::int64_t> inside;
  auto entering = occurrences.begin();
  auto leaving = occurrences.begin();
  for (const Window window : windows) {
    for (; entering != occurrences.end() && entering->at < window.to; ++entering) {
      ++inside[entering->value];
    }
    for (; leaving != entering && leaving->at < window.from; ++leaving) {
      if (--inside[leaving->value] == 0) inside.erase(leaving->value);
    }
    counts.push_back(std::ssize(inside));
  }
  return counts;
}

// Of the windows that hold a time, the early ones may hold the value's occurrence before it, and
// the late ones its occurrence after it.
WindowSpan DistinctValues::note(const KeyWindows& states, WindowSpan span,
                                const DistinctValue& occurrence) {
  Seen& seen = seenIn(states);
  if (tumbles()) {
    const Time start = states.all()[span.first].window.from;
    const bool isNew =
        valuesIn(seen, start, states.all().front().window.from).insert(occurrence.value).second;
    if (isNew || seen.hasApplied) keep(states.key(), seen, occurrence);
    return isNew ? span : WindowSpan();
  }
  if (seen.occurrences > 2 * seen.distinctValuesAfterPruning)
    prune(seen, states.all().front().window.from);
  auto& times = seen.timesOf[occurrence.value];
  const auto after = std::ranges::upper_bound(times, occurrence.at);

  // A session may be cut between its periods later, so each piece must have its own values.
  bool isNewToPiece = false;
  if (grid_.hasSessions()) {
    const TimeRange period = grid_.periodOf(occurrence.at);
    const Window session = states.all()[span.first].window;
    const TimeRange piece{std::max(session.from, period.from), std::min(session.to, period.to)};
    isNewToPiece = (after == times.begin() || after[-1] < piece.from) &&
                   (after == times.end() || *after >= piece.to);
  }
  const auto firstThatIsNot = [&](const auto& holds) -> std::size_t {
    return span.first + states.all().part(span.first, span.end).countLeading(holds);
  };
  if (after != times.begin()) {
    span.first = firstThatIsNot([&](Window window) { return window.from <= after[-1]; });
  }
  if (after != times.end()) {
    span.end = firstThatIsNot([&](Window window) { return window.to <= *after; });
  }
  if (span.size() > 0 || isNewToPiece || seen.hasApplied) {
    times.insert(after, occurrence.at);
    ++seen.occurrences;
    keep(states.key(), seen, occurrence);
  }
  return span;
}

absl::flat_hash_set<Hash128>& DistinctValues::valuesIn(Seen& seen, Time start, Time firstStart) {
  std::vector<WindowValues>& windows = seen.byWindow;
  if (!windows.empty() && windows.back().start == start) return windows.back().values;
  windows.erase(windows.begin(),
                std::ranges::lower_bound(windows, firstStart, {}, &WindowValues::start));
  const auto found = std::ranges::lower_bound(windows, start, {}, &WindowValues::start);
  if (found != windows.end() && found->start == start) return found->values;
  // The next window is likely to get as many values as the last, so it need not grow to that.
  const std::size_t expected =
      found == windows.end() && !windows.empty() ? windows.back().values.size() : 0;
  absl::flat_hash_set<Hash128>& values = windows.insert(found, {start, {}})->values;
  values.reserve(expected);
  return values;
}

void DistinctValues::prefetch(std::string_view key, Hash128 value) const {
  const auto found = byKey_.find(key);
  if (found != byKey_.end() && !found->second.byWindow.empty())
    found->second.byWindow.back().values.prefetch(value);
}

std::int64_t DistinctValues::countIn(const KeyWindows& states, Window window) {
  return std::ranges::count_if(seenIn(states).timesOf, [&](const auto& value) {
    const auto first = std::ranges::lower_bound(value.second, window.from);
    return first != value.second.end() && *first < window.to;
  });
}

void DistinctValues::keep(const Key& key, Seen& seen, const DistinctValue& occurrence) {
  if (seen.unsaved.empty()) keysWithUnsaved_.push_back(key);
  seen.unsaved.push_back(occurrence);
}

void DistinctValues::forget(const Key& key) {
  const auto found = byKey_.find(key);
  if (found == byKey_.end()) return;
  save(key, found->second);
  byKey_.erase(found);
}

void DistinctValues::replace(const Recount& recount,
                             const std::vector<DistinctValue>& occurrences) {
  forget(recount.key);
  Seen kept{.unsaved = occurrences};
  for (const TimeRange range : recount.ranges) {
    for (TimeRange bucket = grid_.timeBucketOf(range.from); bucket.from < range.to;
         bucket = grid_.timeBucketOf(bucket.to)) {
      std::ranges::copy_if(
          history_.occurrences(id_, bucket.from, recount.key), std::back_inserter(kept.unsaved),
          [&](const DistinctValue& one) { return recount.rangeAround(one.at) == nullptr; });
      history_.dropDistinctValues(id_, bucket.from, recount.key);
    }
  }
  save(recount.key, kept);
}

void DistinctValues::save() {
  for (const Key& key : std::exchange(keysWithUnsaved_, {})) {
    if (const auto found = byKey_.find(key); found != byKey_.end()) save(key, found->second);
  }
}

void DistinctValues::save(const Key& key, Seen& seen) {
  std::vector<DistinctValue> occurrences = std::exchange(seen.unsaved, {});
  std::ranges::sort(occurrences, {}, &DistinctValue::at);
  for (auto first = occurrences.begin(); first != occurrences.end();) {
    const TimeRange bucket = grid_.timeBucketOf(first->at);
    const auto end =
        std::ranges::lower_bound(first, occurrences.end(), bucket.to, {}, &DistinctValue::at);
    history_.addDistinctValues(id_, bucket.from, key, std::span(std::exchange(first, end), end));
  }
}

DistinctValues::Seen& DistinctValues::seenIn(const KeyWindows& states) {
  const auto [found, isNew] = byKey_.try_emplace(states.key());
  Seen& seen = found->second;
  if (!isNew) return seen;
  std::vector<Window> withValues;
  for (std::size_t index = 0; index < states.all().size(); ++index) {
    if (states.totalsAt(index).distinctCount(id_) > 0)
      withValues.push_back(states.all()[index].window);
  }
  if (withValues.empty()) return seen;
  std::vector<DistinctValue> occurrences =
      countedValues(history_, grid_, id_, states.key(), withValues);
  for (const HeldEvent& event :
       history_.applied(states.key(), {withValues.front().from, withValues.back().to})) {
    if (const auto value = event.distinctValue(id_)) occurrences.push_back({*value, event.time});
    seen.hasApplied = true;
  }
  std::ranges::sort(occurrences, {}, &DistinctValue::at);
  for (const DistinctValue& occurrence : occurrences) {
    if (tumbles())
      valuesIn(seen, grid_.windowOf(occurrence.at).from, kDistantPast).insert(occurrence.value);
    else
      seen.timesOf[occurrence.value].push_back(occurrence.at);
  }
  seen.occurrences = seen.distinctValuesAfterPruning = occurrences.size();
  return seen;
}

void DistinctValues::prune(Seen& seen, Time firstStart) {
  seen.occurrences = 0;
  for (auto at = seen.timesOf.begin(); at != seen.timesOf.end();) {
    auto& times = at->second;
    times.erase(times.begin(), std::ranges::lower_bound(times, firstStart));
    seen.occurrences += times.size();
    if (times.empty()) {
      seen.timesOf.erase(at++);
    } else {
      ++at;
    }
  }
  seen.distinctValuesAfterPruning = seen.occurrences;
}

}  // namespace tidemark
