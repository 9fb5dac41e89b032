#include "engine/windowing/known_ids.h"

#include <algorithm>

#include "engine/windowing/state_size.h"

namespace tidemark {

std::optional<HashedId> KnownIds::find(const HashedId& id, Time windowEnd) {
  if (!loaded_) load();
  IdIndex::WindowEnds ends = index_.windowsOf(prefixOf(id));
  if (windowEnd <= forgotten_) ends.push_back(windowEnd);
  // An id that was forgotten can be in several windows. The copy's own comes first.
  if (auto* own = std::ranges::find(ends, windowEnd); own != ends.end())
    std::iter_swap(ends.begin(), own);
  for (const Time end : ends) {
    if (const auto open = open_.find(end); open != open_.end()) {
      if (const HashedId* first = open->second.find(id)) return *first;
    } else if (const std::optional<HashedId> first = state_.findClosedId(end, id)) {
      return first;
    }
  }
  return std::nullopt;
}

std::optional<HashedId> KnownIds::findOrAdd(const HashedId& id, Time windowEnd) {
  if (const std::optional<HashedId> first = find(id, windowEnd)) return first;
  if (windowEnd > forgotten_) index_.add(windowEnd, prefixOf(id));
  if (windowEnd <= archived_) {
    state_.addClosedId(windowEnd, id);
  } else {
    openTable(windowEnd).add(id);
    ++openCount_;
  }
  return std::nullopt;
}

IdTable& KnownIds::openTable(Time windowEnd) {
  if (windowEnd == newestEnd_) return *newest_;
  const auto table = open_.try_emplace(windowEnd).first;
  if (windowEnd < newestEnd_) return table->second;
  // A window mostly gets about as many as the one before it.
  if (newest_ != nullptr) table->second.reserve(newest_->all().size() * 9 / 8);
  newestEnd_ = windowEnd;
  return *(newest_ = &table->second);
}

void KnownIds::follow(const Frontiers& frontiers) {
  if (!loaded_) load();
  archived_ = frontiers.archived;
  if (newestEnd_ <= archived_) {
    newest_ = nullptr;
    newestEnd_ = kDistantPast;
  }
  for (; !open_.empty() && open_.begin()->first <= archived_; open_.erase(open_.begin())) {
    const auto& [end, ids] = *open_.begin();
    state_.archiveIds(end, ids.all());
    openCount_ -= std::ssize(ids.all());
  }
  if (index_.firstEnd() <= frontiers.forgotten) {
    state_.readClosedPrefixes(forgotten_, frontiers.forgotten,
                              std::bind_front(&IdIndex::removeAll, &index_));
    index_.dropWindowsUpTo(frontiers.forgotten);
  }
  forgotten_ = frontiers.forgotten;
}

void KnownIds::save() {
  for (auto& [end, ids] : open_) {
    if (const std::span<const HashedId> unsaved = ids.takeUnsaved(); !unsaved.empty())
      state_.logIds(end, unsaved);
  }
}

std::int64_t KnownIds::bytes() const {
  return openCount_ * state_size::kOpenId + rememberedCount() * state_size::kRememberedId;
}

void KnownIds::load() {
  index_.load(savedCount_, [this](const PrefixVisitor& take) {
    state_.readClosedPrefixes(forgotten_, kDistantFuture, take);
    std::vector<IdPrefix> prefixes;
    state_.readOpenIds([&](Time windowEnd, std::span<const HashedId> ids) {
      IdTable& table = open_[windowEnd];
      prefixes.clear();
      for (const HashedId& id : ids) {
        table.add(id);
        prefixes.push_back(prefixOf(id));
      }
      std::ignore = table.takeUnsaved();
      take(windowEnd, prefixes);
    });
  });
  loaded_ = true;
}

}  // namespace tidemark
