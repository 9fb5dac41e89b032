#include "engine/review/raw_totals.h"

#include <algorithm>

#include "engine/store/catalog.h"
#include "engine/store/revision_table.h"

namespace tidemark {

const Pane& RawTotals::add(const Record& event) {
  pane_.window = grid_.windowOf(*event.eventTime);
  pane_.key = event.key;
  byPane_[pane_] += {1, event.amount.value_or(Decimal())};
  return pane_;
}

Totals RawTotals::of(const Pane& pane) const {
  const auto found = byPane_.find(pane);
  return found == byPane_.end() ? Totals() : found->second;
}

std::vector<Repair> findRepairs(Database& db, TimeRange windows, const Progress& progress) {
  RawTotals raw(currentPipeline(db).pipeline.window);
  const auto add = [&](const Record& record) {
    if (record.kind != RecordKind::Event) db.failDamaged("a counted record cannot be read again");
    if (windows.contains(*record.eventTime)) raw.add(record);
  };
  StoredRecords records(db);
  records.visitBlocks(blocksWithCountedIn(db, windows), progress, [&](const JournalRecord& stored) {
    if (stored.counted()) add(stored.record);
  });
  visitEntryRows(db, {.status = EntryStatus::Applied, .eventTime = windows},
                 [&](const EntryRow& row) { add(records.decode(entryRecord(db, row.id))); });

  absl::flat_hash_map<Pane, Totals> unpublished = raw.all();
  std::vector<Repair> repairs;
  visitResults(db, {.windows = windows}, {}, {}, [&](const Result& result) {
    const Revision& latest = result.latest;
    const Totals delta = raw.of(latest.pane) - latest.totals;
    if (delta != Totals()) repairs.push_back({latest.pane, delta, latest.id});
    unpublished.erase(latest.pane);
  });
  for (const auto& [pane, totals] : unpublished) repairs.push_back({pane, totals});
  std::ranges::sort(repairs, {}, &Repair::pane);
  return repairs;
}

}  // namespace tidemark
