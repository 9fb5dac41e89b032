#pragma once

#include <absl/container/flat_hash_set.h>

#include <map>
#include <vector>

#include "engine/model/ledger.h"
#include "engine/windowing/huge_pages.h"

namespace tidemark {

// Every id that was seen. Those of open windows are in memory, and are found whatever the event
// time of a copy. Those of a closed window are in the ledger, and are found through that window.
class KnownIds {
 public:
  KnownIds(Ledger& ledger, std::int64_t openCount) : ledger_(ledger), openCount_(openCount) {}

  // The first copy, if there was one.
  [[nodiscard]] std::optional<HashedId> find(const HashedId& id, Window window, bool closed);
  // As find(), but an id that is new becomes known.
  [[nodiscard]] std::optional<HashedId> findOrAdd(const HashedId& id, Window window, bool closed);
  void prefetch(const HashedId& id) const;

  // Hands the windows that end by `frontier` to the ledger.
  void closeUpTo(Time frontier);
  void save();

  [[nodiscard]] std::int64_t openCount() const { return openCount_; }
  [[nodiscard]] std::int64_t bytes() const;

 private:
  struct WindowIds {
    std::vector<HashedId> ids;
    std::size_t saved = 0;
  };

  // Put off until needed: most decisions on a stopped store never look at an id.
  void load();

  Ledger& ledger_;
  std::int64_t openCount_;
  bool loaded_ = false;
  absl::flat_hash_set<HashedId, ById, ById, HugePageAllocator<HashedId>> open_;
  std::map<Window, WindowIds> byWindow_;
};

}  // namespace tidemark
