#include "engine/windowing/edit.h"

#include <algorithm>
#include <deque>
#include <ranges>

#include "engine/windowing/distinct_values.h"

namespace tidemark {

void Edit::add(const HeldEvent& event) {
  for (const DistinctId id : base_.distinctIds) {
    if (const auto value = event.distinctValue(id))
      added_[{id, event.key}].push_back({*value, event.time});
  }
  move(event, event.totals(), CountedAs::Entry);
}

void Edit::remove(const HeldEvent& event) {
  if (event.entry >= std::ssize(removed_)) removed_.resize(2 * event.entry);
  removed_[event.entry] = true;
  move(event, event.totals().negated(), CountedAs::Entry);
}

void Edit::exclude(const HeldEvent& record) {
  excludes_ = true;
  move(record, record.totals().negated(), CountedAs::Record);
}

void Edit::restore(const HeldEvent& record) {
  move(record, record.totals(CountedAs::Record), CountedAs::Record);
  if (base_.distinctIds.empty() && !base_.grid.hasSessions()) return;
  Recount more{.key = record.key};
  for (const DistinctId id : base_.distinctIds) {
    std::vector<DistinctValue>& values = more.values.emplace_back();
    if (const auto value = record.distinctValue(id)) values.push_back({*value, record.time});
  }
  recount(more);
}

void Edit::recount(const Recount& more) {
  const auto [known, isNew] = recounts_.try_emplace(more.key, more);
  if (isNew) return;
  std::ranges::copy(more.parts, std::back_inserter(known->second.parts));
  for (std::size_t at = 0; at < more.values.size(); ++at)
    std::ranges::copy(more.values[at], std::back_inserter(known->second.values.at(at)));
}

std::vector<CountedUpdate> Edit::countedUpdates() {
  std::vector<CountedUpdate> updates;
  for (const auto& [key, recount] : recounts_)
    notePieces(updates.emplace_back(CountedUpdate{{key, recount.ranges, {}, recount.values}}));
  return updates;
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

void Edit::countDistinctAgain(const Key& key, std::map<Window, ResultChange>& changes) {
  std::vector<Window> windows;
  for (auto& [window, change] : changes) {
    change.after = change.after.withoutDistinct();
    if (change.after.count > 0) windows.push_back(window);
  }
  if (windows.empty()) return;
  for (const DistinctId id : base_.distinctIds) {
    const std::vector<std::int64_t> counts = countDistinct(id, key, windows, true);
    for (std::size_t at = 0; at < windows.size(); ++at)
      changes.at(windows[at]).after.setDistinctCount(id, counts[at]);
  }
}

void Edit::findExtremesAgain(ResultChange& change) {
  if (std::ranges::none_of(change.after.measures, &Accumulator::isExtreme)) return;
  const Window window = change.windowKey.window;
  const Recount* recount = recountOf(change.windowKey.key);
  if (const TimeRange* range = recount != nullptr ? recount->rangeAround(window.from) : nullptr;
      range != nullptr && window.to <= range->to) {
    Totals records;
    for (const CountedSession& slice : recount->parts) {
      if (window.overlaps(slice.window)) records += slice.totals;
    }
    for (std::size_t at = 0; Accumulator & one : change.after.measures)
      one.ofRecords = records.measure(at++).ofRecords;
  }
  Totals remaining;
  for (const HeldEvent& event :
       base_.history.applied(change.windowKey.key, change.windowKey.window)) {
    if (!isRemoved(event.entry)) remaining += event.totals();
  }
  change.after.findExtremes(remaining);
}

std::map<Window, ResultChange> Edit::changesOfKey(const Key& key, TimeRange ends) {
  std::map<Window, ResultChange> changes = countsAndSums(key, ends);
  if (!base_.distinctIds.empty()) countDistinctAgain(key, changes);
  // Sessions are built anew from their parts, and so lose nothing by subtraction.
  if (removesAny() && !base_.grid.hasSessions()) {
    for (auto& [window, change] : changes) findExtremesAgain(change);
  }
  if (const auto repairs = repairs_.find(key); repairs != repairs_.end()) {
    for (const auto& [window, rebuilt] : repairs->second) {
      if (endsIn(ends, window)) changes.try_emplace(window, changeFromNow({window, key}));
    }
  }
  return changes;
}

std::vector<ResultChange> Edit::changes(TimeRange ends, const std::function<void()>& pause) {
  std::vector<Key> keys = keysWithChanges(ends);
  std::ranges::copy(std::views::keys(repairs_), std::back_inserter(keys));
  std::ranges::sort(keys);
  keys.erase(std::ranges::unique(keys).begin(), keys.end());

  std::deque<ResultChange> byKey;
  std::vector<std::pair<Window, std::size_t>> order;
  for (const Key& key : keys) {
    for (auto& [window, change] : changesOfKey(key, ends)) {
      if (change.before == change.after) continue;
      order.emplace_back(window, byKey.size());
      byKey.push_back(std::move(change));
    }
    if (pause) pause();
  }
  std::ranges::sort(order);
  std::vector<ResultChange> changes;
  changes.reserve(order.size());
  for (const auto& [window, at] : order) changes.push_back(std::move(byKey[at]));
  return changes;
}

ResultChange Edit::changeFromNow(const WindowKey& windowKey) {
  ResultChange change{windowKey};
  if (base_.frontiers.stageOf(windowKey.window) < Stage::Closed) {
    change.before = base_.open.totalsOf(windowKey);
  } else {
    LastRevision last = base_.history.latest(windowKey);
    change.before = std::move(last.totals);
    change.lastId = last.id;
    change.lastNumber = last.number;
  }
  change.after = change.before;
  if (const auto ofKey = repairs_.find(windowKey.key); ofKey != repairs_.end()) {
    if (const auto found = ofKey->second.find(windowKey.window); found != ofKey->second.end())
      change.after = found->second;
  }
  chooseKind(change);
  return change;
}

void Edit::chooseKind(ResultChange& change) {
  const Window window = change.windowKey.window;
  change.open = base_.frontiers.stageOf(window) < Stage::Closed;
  change.kind =
      !change.open && isPastCutoff(window.to) ? RevisionKind::Approved : RevisionKind::Recompute;
  if (base_.grid.hasSessions() && change.after.count == 0) change.kind = RevisionKind::Retraction;
}

std::vector<std::int64_t> Edit::countDistinct(DistinctId id, const Key& key,
                                              std::span<const Window> windows, bool edited) {
  std::vector<DistinctValue> occurrences =
      countedValues(base_.history, base_.grid, id, key, windows);
  if (const Recount* recount = edited ? recountOf(key) : nullptr) {
    std::erase_if(occurrences, [&](const DistinctValue& one) {
      return recount->rangeAround(one.at) != nullptr;
    });
    const auto place = std::ranges::find(base_.distinctIds, id) - base_.distinctIds.begin();
    std::ranges::copy(recount->values.at(place), std::back_inserter(occurrences));
  }
  for (const HeldEvent& event :
       base_.history.applied(key, {windows.front().from, windows.back().to})) {
    const std::optional<Hash128> value = event.distinctValue(id);
    if (value && !(edited && isRemoved(event.entry))) occurrences.push_back({*value, event.time});
  }
  if (edited) std::ranges::copy(added_[{id, key}], std::back_inserter(occurrences));
  return countDistinctIn(windows, std::move(occurrences));
}

}  // namespace tidemark
