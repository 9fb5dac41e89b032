#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "engine/domain/id_table.h"
#include "engine/domain/ledger.h"
#include "engine/windowing/id_index.h"

namespace tidemark {

// Every id that was seen, filed under the end of its first copy's window. Those of open windows are
// in memory, and those of closed ones in the ledger. Until its window is forgotten, an id is found
// whatever the event time of a copy; after that, only through that window.
class KnownIds {
 public:
  KnownIds(StateBackend& state, const Health& saved)
      : state_(state),
        archived_(saved.frontiers.archived),
        forgotten_(saved.frontiers.forgotten),
        openCount_(saved.openIds),
        savedCount_(saved.rememberedIds) {}

  // The first copy, if there was one.
  [[nodiscard]] std::optional<HashedId> find(const HashedId& id, Time windowEnd);
  // As find(), but an id that is new becomes known.
  [[nodiscard]] std::optional<HashedId> findOrAdd(const HashedId& id, Time windowEnd);
  [[gnu::always_inline]] void prefetch(const HashedId& id) const { index_.prefetch(prefixOf(id)); }

  // Archives and forgets the windows that have passed those frontiers.
  void follow(const Frontiers& frontiers);
  void save();

  [[nodiscard]] std::int64_t openCount() const { return openCount_; }
  [[nodiscard]] std::int64_t rememberedCount() const {
    return loaded_ ? index_.size() : savedCount_;
  }
  [[nodiscard]] std::int64_t bytes() const;

 private:
  // Put off until needed: most decisions on a stopped store never look at an id.
  void load();
  [[nodiscard]] IdTable& openTable(Time windowEnd);

  StateBackend& state_;
  Time archived_;
  Time forgotten_;
  std::int64_t openCount_;
  std::int64_t savedCount_;
  bool loaded_ = false;
  IdIndex index_;  // of every window that is not forgotten
  std::map<Time, IdTable> open_;
  IdTable* newest_ = nullptr;  // of those; most records are for it
  Time newestEnd_ = kDistantPast;
};

}  // namespace tidemark
