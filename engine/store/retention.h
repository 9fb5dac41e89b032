#pragma once

#include <optional>

#include "engine/domain/health.h"
#include "engine/domain/window_grid.h"
#include "engine/store/ids/id_archive.h"

namespace tidemark {

// Every event from this time on still has its raw record, and every window that starts from then
// can be rebuilt. Before it, all windows have expired.
[[nodiscard]] Time rawRecordsFrom(const WindowSettings& windows, const Frontiers& frontiers);
// Whether the store reaches back before that time, so that its journal may have lost its beginning.
[[nodiscard]] bool hasOutlivedRetention(Database& db, const Health& health, Time rawFrom);

// Deletes what only expired windows need. SQLite reuses the pages.
class Retention {
 public:
  Retention(Database& db, IdArchive& ids) : db_(db), ids_(ids) {}

  // Before each commit, once its results are written. It leaves a long stretch to later calls, so
  // that no commit stalls.
  void sweep(const Health& health);

 private:
  void findFirstBlockToKeep(Time keptFrom, Time clock);
  void deleteSomeBlocks();
  void deleteDistinctValues(const WindowGrid& grid, Time keptFrom);

  Database& db_;
  IdArchive& ids_;
  Time nextSweep_ = kDistantPast;  // of the expired frontier
  Time distinctValuesSweptTo_ = kDistantPast;
  std::optional<std::int64_t> firstBlockToKeep_;  // while there are blocks before it
};

}  // namespace tidemark
