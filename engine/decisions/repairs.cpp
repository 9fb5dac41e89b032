#include "engine/decisions/repairs.h"

#include <algorithm>

#include "engine/explain/raw_totals.h"
#include "engine/explain/stored_records.h"
#include "engine/store/catalog.h"
#include "engine/store/quarantine/entry_search.h"
#include "engine/store/results/revision_table.h"

namespace tidemark {
namespace {

// The windows that are wanted hold only events in `events`, and `blocks` have all of those.
std::vector<Repair> compareWithBlocks(Database& db, TimeRange windows, TimeRange events,
                                      const std::vector<BlockId>& blocks,
                                      const Progress& progress) {
  const Frontiers frontiers = storedHealth(db).frontiers;
  RawTotals raw(currentPipeline(db).pipeline);
  const auto add = [&](const Record& record, CountedAs countedAs) {
    if (record.kind != RecordKind::Event) db.failDamaged("a counted record cannot be read again");
    if (events.contains(*record.eventTime)) raw.add(record, countedAs);
  };
  StoredRecords records(db);
  records.visitBlocks(blocks, progress, [&](const JournalRecord& stored) {
    if (stored.isInResults()) add(stored.record, CountedAs::Record);
  });
  visitEntryRows(
      db, {.status = EntryStatus::Applied, .eventTime = events},
      [&](const EntryRow& row) { add(records.decode(entryRecord(db, row.id)), CountedAs::Entry); });

  const auto isWanted = [&](Window window) {
    return window.overlaps(windows) && frontiers.stageOf(window) == Stage::Closed;
  };
  absl::flat_hash_map<WindowKey, Totals> rebuilt = raw.take();
  std::vector<Repair> repairs;
  visitResults(db, {.windows = events, .states = {ResultState::Final}}, {}, {},
               [&](const Result& result) {
                 const Revision& latest = result.latest;
                 if (!isWanted(latest.windowKey.window)) return;
                 const auto found = rebuilt.extract(latest.windowKey);
                 const Totals totals = found ? found.mapped() : Totals();
                 if (totals != latest.totals)
                   repairs.push_back({latest.windowKey, totals, latest.id});
               });
  for (const auto& [windowKey, totals] : rebuilt) {
    if (isWanted(windowKey.window))
      repairs.push_back({windowKey, totals, latestRevisionId(db, windowKey)});
  }
  std::ranges::sort(repairs, {}, &Repair::windowKey);
  return repairs;
}

}  // namespace

std::vector<Repair> findRepairs(Database& db, TimeRange windows, const Progress& progress) {
  const Frontiers frontiers = storedHealth(db).frontiers;
  const WindowGrid grid(currentPipeline(db).pipeline.window);
  const TimeRange asked = grid.widen(windows);
  const TimeRange events{std::max(asked.from, grid.widen({.from = frontiers.cutoff}).from),
                         std::min(asked.to, grid.widen({.to = frontiers.closed}).to)};
  if (events.to <= events.from) return {};
  if (compareWithBlocks(db, windows, events, blocksWithCountedIn(db, events), progress).empty()) {
    return {};
  }
  // Something is damaged. It may be the journal's index, which must not spoil a right result.
  return compareWithBlocks(db, windows, events, allBlocks(db), progress);
}

}  // namespace tidemark
