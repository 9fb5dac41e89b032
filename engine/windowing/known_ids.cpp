#include "engine/windowing/known_ids.h"

#include "engine/windowing/state_size.h"

namespace tidemark {

std::optional<HashedId> KnownIds::find(const HashedId& id, Window window, bool closed) {
  if (closed) {
    if (const std::optional<HashedId> first = state_.findClosedId(window, id)) return first;
  }
  if (!loaded_) load();
  const HashedId* first = open_.find(id);
  return first == nullptr ? std::nullopt : std::optional(*first);
}

std::optional<HashedId> KnownIds::findOrAdd(const HashedId& id, Window window, bool closed) {
  if (closed) {
    const std::optional<HashedId> first = find(id, window, closed);
    if (!first) state_.addClosedId(window, id);
    return first;
  }
  if (!loaded_) load();
  if (const HashedId* first = open_.find(id)) return *first;
  const bool newest = !byWindow_.empty() && byWindow_.rbegin()->first == window;
  (newest ? byWindow_.rbegin()->second : byWindow_[window]).handles.push_back(open_.add(id));
  ++openCount_;
  return std::nullopt;
}

void KnownIds::closeUpTo(Time frontier) {
  if (!loaded_) load();
  if (byWindow_.empty()) return;
  // As at the end of an input: no id then needs finding in the table.
  const bool allClose = byWindow_.rbegin()->first.to <= frontier;
  while (!byWindow_.empty() && byWindow_.begin()->first.to <= frontier) {
    const auto closing = byWindow_.extract(byWindow_.begin());
    const std::vector<IdTable::Handle>& handles = closing.mapped().handles;
    state_.archiveIds(closing.key(), idsOf(handles));
    if (!allClose) open_.remove(handles);
    openCount_ -= std::ssize(handles);
  }
  if (allClose) open_ = {};
}

void KnownIds::save() {
  for (auto& [window, group] : byWindow_) {
    if (group.saved == group.handles.size()) continue;
    state_.logIds(window, idsOf(std::span(group.handles).subspan(group.saved)));
    group.saved = group.handles.size();
  }
}

std::span<const HashedId> KnownIds::idsOf(std::span<const IdTable::Handle> handles) {
  gathered_.clear();
  gathered_.reserve(handles.size());
  for (const IdTable::Handle handle : handles) gathered_.push_back(open_.at(handle));
  return gathered_;
}

std::int64_t KnownIds::bytes() const {
  return openCount_ * state_size::kId;
}

void KnownIds::load() {
  open_.reserve(openCount_);
  state_.readOpenIds([&](Window window, std::span<const HashedId> ids) {
    WindowIds& group = byWindow_[window];
    for (const HashedId& id : ids) group.handles.push_back(open_.add(id));
    group.saved = group.handles.size();
  });
  loaded_ = true;
}

}  // namespace tidemark
