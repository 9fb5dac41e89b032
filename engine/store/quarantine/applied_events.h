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
// one key and a few minutes that one decision applied. An undo writes a row with all that remain,
// which replaces the earlier ones.
class AppliedEventWriter {
 public:
  // The rows count once that stage is accepted (see StagedEntries), and at once if it is 0.
  explicit AppliedEventWriter(Database& db, std::int64_t stage = 0);

  // Neither has any effect before flush().
  void add(const HeldEvent& event);
  void remove(const HeldEvent& event);
  void flush(const std::function<void()>& pause = {});

 private:
  struct Changes {
    Packer added;
    std::vector<EntryId> removed;
  };

  Changes& changesAround(const HeldEvent& event);

  Database& db_;
  std::int64_t lastId_;
  absl::flat_hash_map<WindowKey, Changes> bySlice_;
  WindowKey sought_;  // reused, so that adding an event does not allocate
};

[[nodiscard]] std::vector<HeldEvent> appliedEvents(Database& db, const Key& key,
                                                   TimeRange eventTime);
[[nodiscard]] std::int64_t countAppliedEvents(Database& db);
// Deletes the rows of stages that were refused, or cut off. None may be under way.
void deleteUnacceptedEvents(Database& db, const std::function<void()>& pause);

}  // namespace tidemark
