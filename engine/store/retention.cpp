#include "engine/store/retention.h"

#include "engine/store/catalog.h"
#include "engine/store/journal.h"
#include "engine/store/quarantine/entry_search.h"
#include "engine/store/time_bucket_tables.h"

namespace tidemark {
namespace {

constexpr Duration kSweepEvery = std::chrono::minutes(5);
constexpr std::int64_t kMostRecordsDeletedAtOnce = 2'000'000;

}  // namespace

Time rawRecordsFrom(const WindowSettings& windows, const Frontiers& frontiers) {
  return WindowGrid(windows).widen({.from = frontiers.expired}).from;
}

// The events of a backfill expire long before the time at which the first of them arrived does.
bool hasOutlivedRetention(Database& db, const Health& health, Time rawFrom) {
  return health.firstClock < rawFrom ||
         db.first<bool>("SELECT 1 FROM latest WHERE window_start < ?", rawFrom);
}

void Retention::sweep(const Health& health) {
  const Frontiers& frontiers = health.frontiers;
  if (frontiers.expired > nextSweep_) {
    nextSweep_ = frontiers.expired + kSweepEvery;
    const WindowSettings windows = currentPipeline(db_).pipeline.window;
    const Time keptFrom = rawRecordsFrom(windows, frontiers);
    ids_.deleteUpTo(std::min({frontiers.expired, frontiers.archived, frontiers.forgotten}));
    deleteDistinctValues(WindowGrid(windows), keptFrom);
    if (hasOutlivedRetention(db_, health, keptFrom)) findFirstBlockToKeep(keptFrom, *health.clock);
  }
  if (firstBlockToKeep_) deleteSomeBlocks();
}

// Only the journal's beginning is ever deleted, so what is left has no gaps. The last block stays,
// so that ids count on.
void Retention::findFirstBlockToKeep(Time keptFrom, Time clock) {
  auto first = db_.first<BlockId>("SELECT max(id) FROM journal");
  const Time future = clock + currentPipeline(db_).pipeline.watermark.maxFuture;
  const Time expiredSlices = keptFrom - kJournalSlice;
  for (Time slice = expiredSlices;;) {
    Statement row = db_.query(
        "SELECT slice, block FROM journal_times WHERE slice > ? ORDER BY slice, block", slice);
    if (!row.next()) break;
    slice = row.take<Time>();
    const auto block = row.take<BlockId>();
    // An event with a wild time has its entry, and must not hold the journal for years.
    if (slice <= future || !blocksWithCountedIn(db_, {slice, slice + kJournalSlice}).empty()) {
      first = std::min(first, block);
    }
  }
  db_.run("DELETE FROM journal_times WHERE slice <= ?", expiredSlices);
  db_.run("DELETE FROM journal_times WHERE slice > ? AND block < ?", future, first);
  firstBlockToKeep_ = first;
}

void Retention::deleteSomeBlocks() {
  const auto oldest = db_.first<RecordNumber>("SELECT records_before FROM journal ORDER BY id");
  const auto end = db_.first<BlockId>(
      "SELECT id FROM journal NOT INDEXED WHERE id >= ? OR records_before > ? ORDER BY id",
      *firstBlockToKeep_, oldest + kMostRecordsDeletedAtOnce);
  db_.run("DELETE FROM journal WHERE id < ?", end);
  db_.run("DELETE FROM journal_blocks WHERE id < ?", end);
  if (end >= *firstBlockToKeep_) firstBlockToKeep_.reset();
}

// A proposal outlives the retention, and needs its key's values to stay exact.
void Retention::deleteDistinctValues(const WindowGrid& grid, Time keptFrom) {
  while (const auto start = db_.first<std::optional<Time>>(
             "SELECT min(shelf) FROM sightings WHERE shelf >= ?", distinctValuesSweptTo_)) {
    const TimeRange bucket = grid.timeBucketOf(*start);
    if (bucket.to > keptFrom) return;
    const TimeRange events = grid.widen(bucket);
    absl::flat_hash_set<Key> proposed;
    visitPendingRows(db_, events.from + Duration(1), WindowGrid(grid).windowOf(events.to).to,
                     [&](const EntryRow& row) {
                       if (row.reason == Reason::TooLate || row.reason == Reason::PastCutoff)
                         proposed.insert(*row.key);
                     });
    deleteDistinctValuesExcept(db_, bucket.from, proposed);
    distinctValuesSweptTo_ = bucket.to;
  }
}

}  // namespace tidemark
