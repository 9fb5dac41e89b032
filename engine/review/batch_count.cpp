#include "engine/review/batch_count.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <map>

#include "engine/review/snapshot_engine.h"
#include "engine/review/stored_records.h"
#include "engine/store/revision_table.h"

namespace tidemark {
namespace {

class BatchCounter {
 public:
  BatchCounter(Database& db, TimeRange windows)
      : db_(db), windows_(windows), snapshot_(db), records_(db) {}

  // A record that took its id counts for certain, so those come first and the doubtful ones last.
  void count(const Progress& progress) {
    const EntryId lastEntry = lastEntryId(db_);
    std::size_t seen = 0;
    visitEntryRows(db_, {.eventTime = windows_}, [&](const EntryRow& row) {
      if (progress && seen++ % kProgressEvery == 0) {
        progress("Reading the entries", ratioOf(row.id, lastEntry));
      }
      addEntry(row);
    });
    records_.visitBlocks(blocksWithEventsIn(db_, windows_), progress,
                         [this](const JournalRecord& stored) { addRecord(stored); });
    finishWindowsBefore(INT64_MAX);
    addUnconfirmedDuplicates(progress);
  }

  Reconciliation result(const std::vector<KeyMatch>& key) {
    visitResults(db_, {.windows = windows_}, {}, {}, [this](const Result& result) {
      rows_[result.latest.pane][Share::Published] = result.latest.totals;
    });
    for (auto& [pane, balance] : rows_) {
      if (!keyMatches(pane.key, key)) continue;
      if (snapshot_.engine.stageOf(pane.window) < Stage::Closed) {
        balance[Share::Unpublished] = snapshot_.engine.totalsOf(pane) - balance[Share::Published];
      }
      found_.rows.push_back({pane, balance});
    }
    std::ranges::sort(found_.rows, {}, &PaneBalance::pane);
    for (const auto& [group, summary] : snapshot_.ledger.groups().summaries()) {
      if (!summary.window) found_.unreadable += summary.totals.count;
    }
    found_.keyFields = snapshot_.engine.pipeline().fields.keys;
    return std::move(found_);
  }

 private:
  // An entry that has not passed the duplicate check, or a duplicate with no first copy in sight.
  struct Doubtful {
    Pane pane;
    Totals totals;
    HashedId id;
    Share share = Share::Unexplained;
  };
  struct WindowIds {
    absl::flat_hash_set<HashedId, ById, ById> counted;
    std::vector<Doubtful> entries;
  };

  std::optional<Share> shareOf(const EntryRow& row) const {
    if (row.status == EntryStatus::Applied) return std::nullopt;  // it is in the published value
    if (row.status == EntryStatus::Rejected) return Share::Rejected;
    if (row.reason == Reason::TooLate &&
        snapshot_.engine.stageOf(*row.window) >= Stage::PastCutoff) {
      return Share::PastCutoff;
    }
    return named<Share>(nameOf(row.reason));
  }

  void addEntry(const EntryRow& row) {
    const Pipeline& pipeline = snapshot_.engine.pipeline();
    if (!row.window || (!row.key && row.reason != Reason::Invalid)) return;  // or a heartbeat
    if (row.reason == Reason::Invalid && !row.ownsId && !row.amount && pipeline.hasAmounts()) {
      if (row.status == EntryStatus::Pending) ++found_.unreadable;
      return;
    }
    if (row.reason == Reason::Conflict && !row.ownsId) {
      ++found_.copies;
      return;
    }
    const Pane pane{
        *row.window,
        row.key.value_or(makeKey(std::vector<std::string>(pipeline.fields.keys.size())))};
    const std::optional<HashedId> id = row.hashedId();
    const std::optional<Share> share = shareOf(row);
    if (id && !row.ownsId && share) {
      idsOf(pane.window).entries.push_back({pane, row.totals(), *id, *share});
      return;
    }
    if (id) idsOf(pane.window).counted.insert(*id);
    if (share) rows_[pane][*share] += row.totals();
    // The batch side takes the payload's word, not the row's.
    const Record record = records_.decode(entryRecord(db_, row.id));
    if (record.kind == RecordKind::Event)
      addToBatch(record);
    else
      rows_[pane].batch += {1, record.amount.value_or(Decimal())};
  }

  void addRecord(const JournalRecord& stored) {
    finishWindowsBefore(stored.block);
    const Record& record = stored.record;
    if (record.kind != RecordKind::Event || !windows_.contains(*record.eventTime)) return;
    if (stored.fate == Fate::Quarantined && entryOfRecord(db_, stored.number)) return;
    if (!record.id) return addToBatch(record);
    const Window window = snapshot_.engine.windowOf(*record.eventTime);
    if (!idsOf(window).counted.insert(*record.id).second) return;
    if (stored.fate != Fate::Duplicate) return addToBatch(record);
    strays_.push_back(
        {{window, Key(record.key)}, {1, record.amount.value_or(Decimal())}, *record.id});
  }

  void addToBatch(const Record& event) {
    pane_.window = snapshot_.engine.windowOf(*event.eventTime);
    pane_.key = event.key;
    rows_[pane_].batch += {1, event.amount.value_or(Decimal())};
  }

  // A window's ids are dropped after its last block, so memory does not grow with the range.
  WindowIds& idsOf(Window window) {
    const auto [ids, added] = ids_.try_emplace(window);
    if (added) finishAfter_.emplace(lastBlockWithEventsIn(db_, window), window);
    return ids->second;
  }

  void finishWindowsBefore(BlockId block) {
    while (!finishAfter_.empty() && finishAfter_.begin()->first < block) {
      auto window = ids_.extract(finishAfter_.extract(finishAfter_.begin()).mapped());
      for (const Doubtful& entry : window.mapped().entries) {
        if (!window.mapped().counted.insert(entry.id).second) {
          ++found_.copies;
          continue;
        }
        rows_[entry.pane].batch += entry.totals;
        rows_[entry.pane][entry.share] += entry.totals;
      }
    }
  }

  // A copy with a new event time has its first copy in another window. If there is none, a record
  // was dropped as a duplicate by mistake, and the batch total must show it.
  void addUnconfirmedDuplicates(const Progress& progress) {
    if (strays_.empty()) return;
    absl::flat_hash_set<HashedId, ById, ById> sought;
    for (const Doubtful& stray : strays_) sought.insert(stray.id);
    records_.visitBlocks(blocksWithAnyOf(db_, std::vector(sought.begin(), sought.end())), progress,
                         [&](const JournalRecord& stored) {
                           if (!stored.record.id || stored.fate == Fate::Duplicate) return;
                           sought.erase(*stored.record.id);
                         });
    visitEntryRows(db_, {}, [&](const EntryRow& row) {
      if (row.ownsId && row.eventId) sought.erase(*row.hashedId());
    });
    for (const Doubtful& stray : strays_) {
      if (sought.contains(stray.id)) rows_[stray.pane].batch += stray.totals;
    }
  }

  Database& db_;
  TimeRange windows_;
  SnapshotEngine snapshot_;
  StoredRecords records_;
  absl::flat_hash_map<Pane, Balance> rows_;
  Pane pane_;  // reused, so that counting does not allocate
  std::map<Window, WindowIds> ids_;
  std::multimap<BlockId, Window> finishAfter_;
  std::vector<Doubtful> strays_;
  Reconciliation found_;
};

}  // namespace

Reconciliation countBatch(Database& db, TimeRange windows, const std::vector<KeyMatch>& key,
                          const Progress& progress) {
  BatchCounter counter(db, windows);
  counter.count(progress);
  return counter.result(key);
}

}  // namespace tidemark
