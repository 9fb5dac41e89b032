#pragma once

#include <absl/container/flat_hash_map.h>

#include <map>
#include <set>
#include <span>
#include <vector>

#include "engine/base/packing.h"
#include "engine/domain/ledger.h"
#include "engine/store/sqlite/database.h"

namespace tidemark {

// The applied entries by key and time, for a pipeline that needsAppliedEvents(). A row has those of
// one key and a few minutes that one decision applied.
class AppliedEventWriter {
 public:
  explicit AppliedEventWriter(Database& db) : db_(db) {}

  // Neither has any effect before flush().
  void add(const HeldEvent& event);
  void remove(const HeldEvent& event);
  void flush();

 private:
  struct Changes {
    Packer added;
    std::vector<EntryId> removed;
  };

  Changes& changesAround(const HeldEvent& event);

  Database& db_;
  absl::flat_hash_map<WindowKey, Changes> bySlice_;
  WindowKey sought_;  // reused, so that adding an event does not allocate
};

[[nodiscard]] std::vector<HeldEvent> appliedEvents(Database& db, const Key& key,
                                                   TimeRange eventTime);
[[nodiscard]] std::int64_t countAppliedEvents(Database& db);

}  // namespace tidemark
