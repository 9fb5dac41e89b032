#include "engine/windowing/known_ids.h"

#include "engine/windowing/state_size.h"

namespace tidemark {

std::optional<HashedId> KnownIds::find(const HashedId& id, Window window, bool closed) {
  if (closed) {
    if (const std::optional<HashedId> first = ledger_.findClosedId(window, id)) return first;
  }
  if (!loaded_) load();
  const auto found = open_.find(id);
  return found == open_.end() ? std::nullopt : std::optional(*found);
}

std::optional<HashedId> KnownIds::findOrAdd(const HashedId& id, Window window, bool closed) {
  if (closed) {
    const std::optional<HashedId> first = find(id, window, closed);
    if (!first) ledger_.addClosedId(window, id);
    return first;
  }
  if (!loaded_) load();
  const auto [first, added] = open_.insert(id);
  if (!added) return *first;
  const bool newest = !byWindow_.empty() && byWindow_.rbegin()->first == window;
  (newest ? byWindow_.rbegin()->second : byWindow_[window]).ids.push_back(id);
  ++openCount_;
  return std::nullopt;
}

// GCC removes calls to a function that does nothing but prefetch. Flattening leaves no such call
// inside this one, and the empty statement keeps the calls to it.
[[gnu::flatten]] void KnownIds::prefetch(const HashedId& id) const {
  open_.prefetch(id);
  asm volatile("");
}

void KnownIds::closeUpTo(Time frontier) {
  constexpr std::size_t kLookAhead = 8;
  if (!loaded_) load();
  if (byWindow_.empty()) return;
  // As at the end of an input: no id then needs finding in the table.
  const bool allClose = byWindow_.rbegin()->first.to <= frontier;
  if (allClose) open_.clear();
  while (!byWindow_.empty() && byWindow_.begin()->first.to <= frontier) {
    const auto closing = byWindow_.extract(byWindow_.begin());
    const std::vector<HashedId>& ids = closing.mapped().ids;
    ledger_.sealIds(closing.key(), ids);
    for (std::size_t at = 0; at < ids.size() && !allClose; ++at) {
      if (at + kLookAhead < ids.size()) prefetch(ids[at + kLookAhead]);
      open_.erase(ids[at]);
    }
    openCount_ -= std::ssize(ids);
  }
}

void KnownIds::save() {
  for (auto& [window, group] : byWindow_) {
    if (group.saved == group.ids.size()) continue;
    ledger_.logIds(window, std::span(group.ids).subspan(group.saved));
    group.saved = group.ids.size();
  }
}

std::int64_t KnownIds::bytes() const {
  return openCount_ * state_size::kId;
}

void KnownIds::load() {
  open_.reserve(openCount_);
  ledger_.readOpenIds([&](Window window, std::span<const HashedId> ids) {
    WindowIds& group = byWindow_[window];
    group.ids.insert(group.ids.end(), ids.begin(), ids.end());
    group.saved = group.ids.size();
    open_.insert(ids.begin(), ids.end());
  });
  loaded_ = true;
}

}  // namespace tidemark
