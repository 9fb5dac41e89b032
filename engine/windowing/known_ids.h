#pragma once

#include <map>
#include <vector>

#include "engine/domain/ledger.h"
#include "engine/windowing/id_table.h"

namespace tidemark {

// Every id that was seen. Those of open windows are in memory, and are found whatever the event
// time of a copy. Those of a closed window are in the ledger, and are found through that window.
class KnownIds {
 public:
  KnownIds(StateBackend& state, std::int64_t openCount) : state_(state), openCount_(openCount) {}

  // The first copy, if there was one.
  [[nodiscard]] std::optional<HashedId> find(const HashedId& id, Window window, bool closed);
  // As find(), but an id that is new becomes known.
  [[nodiscard]] std::optional<HashedId> findOrAdd(const HashedId& id, Window window, bool closed);
  [[gnu::always_inline]] void prefetch(const HashedId& id) const { open_.prefetch(id); }

  // Hands the windows that end by `frontier` to the ledger.
  void closeUpTo(Time frontier);
  void save();

  [[nodiscard]] std::int64_t openCount() const { return openCount_; }
  [[nodiscard]] std::int64_t bytes() const;

 private:
  struct WindowIds {
    std::vector<IdTable::Handle> handles;
    std::size_t saved = 0;
  };

  // Put off until needed: most decisions on a stopped store never look at an id.
  void load();
  // They last until the next call.
  [[nodiscard]] std::span<const HashedId> idsOf(std::span<const IdTable::Handle> handles);

  StateBackend& state_;
  std::int64_t openCount_;
  bool loaded_ = false;
  IdTable open_;
  std::map<Window, WindowIds> byWindow_;
  std::vector<HashedId> gathered_;
};

}  // namespace tidemark
