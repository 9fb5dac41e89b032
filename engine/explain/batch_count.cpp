#include "engine/explain/batch_count.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <map>

#include "engine/explain/snapshot_engine.h"
#include "engine/explain/stage_progress.h"
#include "engine/explain/stored_records.h"
#include "engine/explain/window_sums.h"
#include "engine/store/exclusion_table.h"
#include "engine/store/quarantine/entry_search.h"
#include "engine/store/results/revision_table.h"
#include "engine/store/retention.h"

namespace tidemark {
namespace {

class BatchCounter {
 public:
  BatchCounter(Database& db, TimeRange windows, const std::vector<KeyMatch>& key)
      : db_(db),
        snapshot_(db),
        windows_(windows),
        key_(key),
        events_(WindowGrid(pipeline().window).widen(windows)),
        records_(db),
        entries_(db),
        edit_(snapshot_.engine.edit()),
        rows_(pipeline().window) {}

  // A record that took its id counts for certain, so those come first and the doubtful ones last.
  void count(const Progress& progress, TopicCount* topic) {
    if (pipeline().window.gap) findCutSessions();
    StageProgress reading(progress, "Reading the entries", lastEntryId(db_));
    visitEntryRows(db_, {.eventTime = events_}, [&](const EntryRow& row) {
      reading.step(row.id);
      addEntry(row);
    });
    records_.visitBlocks(blocksWithEventsIn(db_, events_), progress,
                         [this](const JournalRecord& stored) { addRecord(stored); });
    if (topic != nullptr) {
      topic->visit(events_, progress, [this](const Record& event) {
        if (!event.id || idsOf(*event.eventTime).counted.insert(*event.id).second)
          addToBatch(event);
      });
    }
    finishWindowsBefore(INT64_MAX);
    addUnconfirmedDuplicates(progress);
  }

  Reconciliation result() {
    visitResults(db_, {.windows = events_}, {}, {}, [this](const Result& result) {
      const Totals totals = result.latest.totals.countAndSum();
      Balance& balance = rowOf(result.latest.windowKey);
      balance[Share::Published] += totals;
      if (result.state == ResultState::Provisional)
        balance[Share::Unpublished] += Totals() - totals;
    });
    snapshot_.engine.openStates().visitAll(
        [this](const WindowKey& windowKey, const Totals& totals) {
          if (!windowKey.window.overlaps(events_)) return;
          rowOf(windowKey)[Share::Unpublished] += totals.countAndSum();
        });
    absl::flat_hash_map<WindowKey, Balance> rows = rows_.take();
    addUnreadableToSessions(rows);
    for (const auto& [windowKey, balance] : rows) {
      if (windowKey.window.overlaps(windows_) && keyMatches(windowKey.key, key_)) {
        found_.rows.push_back({windowKey, balance});
      }
    }
    std::ranges::sort(found_.rows, {}, &ResultBalance::windowKey);
    for (const auto& [group, summary] : snapshot_.ledger.groups().summaries()) {
      if (!summary.window) found_.undated += summary.totals.count;
    }
    found_.unreadable += found_.undated;
    found_.keyFields = pipeline().fields.keys;
    return std::move(found_);
  }

 private:
  // An entry that has not passed the duplicate check, or a duplicate with no first copy in sight.
  struct Doubtful {
    Key key;
    Time time;
    Totals totals;
    HashedId id;
    Share share = Share::Unexplained;
  };
  struct WindowIds {
    absl::flat_hash_set<HashedId, ById, ById> counted;
    absl::flat_hash_set<HashedId, ById, ById> strays;
    std::vector<Doubtful> entries;
  };

  [[nodiscard]] const Pipeline& pipeline() const { return snapshot_.engine.pipeline(); }

  // A session that reaches out of events_ is none of those asked for, and cannot be counted whole.
  // An entry could still join it to one that is, so it is left out with all that lies in it.
  void findCutSessions() {
    const auto note = [this](const WindowKey& session) {
      const Window window = session.window;
      if (!window.overlaps(events_) || (window.from >= events_.from && window.to <= events_.to))
        return;
      TimeRange& whole = wholeByKey_.try_emplace(session.key, events_).first->second;
      if (window.from < events_.from) whole.from = std::max(whole.from, window.to);
      if (window.to > events_.to) whole.to = std::min(whole.to, window.from);
    };
    for (const Time edge : {events_.from, events_.to - Duration(1)})
      visitResults(db_, {.windows = {edge, edge + Duration(1)}}, {}, {},
                   [&](const Result& result) { note(result.latest.windowKey); });
    snapshot_.engine.openStates().visitAll(
        [&](const WindowKey& session, const Totals&) { note(session); });
  }

  [[nodiscard]] bool isLeftOut(std::string_view key, Time time) const {
    if (wholeByKey_.empty()) return false;
    const auto whole = wholeByKey_.find(Key(key));
    return whole != wholeByKey_.end() && !whole->second.contains(time);
  }
  Balance& rowOf(std::string_view key, Time eventTime) {
    return isLeftOut(key, eventTime) ? leftOut_ = {} : rows_.ofEvent(key, eventTime);
  }
  Balance& rowOf(const WindowKey& result) {
    return isLeftOut(result.key, result.window.from) ? leftOut_ = {} : rows_.ofWindowKey(result);
  }

  std::optional<Share> shareOf(const EntryRow& row) {
    if (row.status == EntryStatus::Applied) return std::nullopt;  // it is in the published value
    if (row.status == EntryStatus::Rejected)
      return exclusions_.contains(*row.decision) ? Share::Excluded : Share::Rejected;
    if (row.reason == Reason::TooLate && edit_->eligibilityOf(*row.key, *row.eventTime).overdue) {
      return Share::PastCutoff;
    }
    return named<Share>(nameOf(row.reason));
  }

  void addEntry(const EntryRow& row) {
    if (!row.window || (!row.key && row.reason != Reason::Invalid)) return;  // or a heartbeat
    const Key key =
        row.key.value_or(makeKey(std::vector<std::string>(pipeline().fields.keys.size())));
    if (row.reason == Reason::Invalid && !row.ownsId && !row.amount && pipeline().hasAmounts()) {
      const bool mayMatch = !row.key || keyMatches(*row.key, key_);
      if (row.status != EntryStatus::Pending || !mayMatch) return;
      ++found_.unreadable;
      if (pipeline().window.gap) {
        unreadableInSessions_.emplace_back(key, *row.eventTime);
      } else {
        ++rowOf(key, *row.eventTime).unreadable;
      }
      return;
    }
    if (row.reason == Reason::Conflict && !row.ownsId) {
      if (keyMatches(*row.key, key_)) ++found_.copies;
      return;
    }
    const EntryRecord stored = entryRecord(db_, row.id);
    const std::optional<HashedId> id = row.hashOf(stored.eventId);
    const std::optional<Share> share = shareOf(row);
    if (id && !row.ownsId && share) {
      idsOf(*row.eventTime).entries.push_back({key, *row.eventTime, row.totals(), *id, *share});
      return;
    }
    if (id) idsOf(*row.eventTime).counted.insert(*id);
    if (share) rowOf(key, *row.eventTime)[*share] += row.totals();
    // The batch count reads the payload again, so that a wrong entry row shows as a difference.
    const Record record = records_.decode(stored);
    if (record.kind == RecordKind::Event) return addToBatch(record);
    rowOf(key, *row.eventTime).batch += {1, record.amount.value_or(Decimal())};
  }

  // They are in no total, so they must not stretch or join the sessions that they are counted
  // beside.
  void addUnreadableToSessions(absl::flat_hash_map<WindowKey, Balance>& rows) const {
    if (unreadableInSessions_.empty()) return;
    std::map<std::pair<Key, Time>, Time> startByEnd;
    for (const auto& [windowKey, balance] : rows)
      startByEnd[{windowKey.key, windowKey.window.to}] = windowKey.window.from;
    WindowSums<Balance> apart(pipeline().window);
    for (const auto& [key, time] : unreadableInSessions_) {
      const auto next = startByEnd.upper_bound({key, time});
      const bool isInside =
          next != startByEnd.end() && next->first.first == key && next->second <= time;
      ++(isInside ? rows[{{next->second, next->first.second}, key}] : apart.ofEvent(key, time))
            .unreadable;
    }
    for (const auto& [windowKey, balance] : apart.take()) rows[windowKey] += balance;
  }

  void addRecord(const JournalRecord& stored) {
    finishWindowsBefore(stored.block);
    const Record& record = stored.record;
    if (record.kind != RecordKind::Event || !events_.contains(*record.eventTime)) return;
    if (stored.fate == Fate::Quarantined && entries_.entryOf(stored.number)) return;
    if (stored.excludedBy != 0)
      rowOf(record.key, *record.eventTime)[Share::Excluded] +=
          {1, record.amount.value_or(Decimal())};
    if (!record.id) return addToBatch(record);
    WindowIds& ids = idsOf(*record.eventTime);
    if (stored.fate != Fate::Duplicate) {
      if (ids.counted.insert(*record.id).second) addToBatch(record);
      return;
    }
    // Once its first copy is forgotten, a later copy can be counted in this window.
    if (ids.counted.contains(*record.id) || !ids.strays.insert(*record.id).second) return;
    strays_.push_back(
        {Key(record.key), *record.eventTime, {1, record.amount.value_or(Decimal())}, *record.id});
  }

  void addToBatch(const Record& event) {
    rowOf(event.key, *event.eventTime).batch += {1, event.amount.value_or(Decimal())};
  }

  // A window's ids are dropped after its last block, so memory does not grow with the range.
  WindowIds& idsOf(Time eventTime) {
    const Window window = snapshot_.engine.windowOf(eventTime);
    const auto [ids, added] = ids_.try_emplace(window);
    if (added) finishAfter_.emplace(lastBlockWithEventsIn(db_, window), window);
    return ids->second;
  }

  void finishWindowsBefore(BlockId block) {
    while (!finishAfter_.empty() && finishAfter_.begin()->first < block) {
      auto window = ids_.extract(finishAfter_.extract(finishAfter_.begin()).mapped());
      for (const Doubtful& entry : window.mapped().entries) {
        if (window.mapped().strays.contains(entry.id) ||
            !window.mapped().counted.insert(entry.id).second) {
          if (keyMatches(entry.key, key_)) ++found_.copies;
          continue;
        }
        Balance& balance = rowOf(entry.key, entry.time);
        balance.batch += entry.totals;
        balance[entry.share] += entry.totals;
      }
    }
  }

  // A copy with a new event time has its first copy in another window. If there is none, a record
  // was dropped as a duplicate by mistake, and the batch total must show it. That cannot be told
  // once retention has deleted records, among which the first copy may have been.
  void addUnconfirmedDuplicates(const Progress& progress) {
    const Health health = snapshot_.engine.health();
    const Time rawFrom = rawRecordsFrom(pipeline().window, health.frontiers);
    if (strays_.empty() || hasOutlivedRetention(db_, health, rawFrom)) return;
    absl::flat_hash_set<HashedId, ById, ById> sought;
    for (const Doubtful& stray : strays_) sought.insert(stray.id);
    records_.visitBlocks(blocksWithAnyOf(db_, std::vector(sought.begin(), sought.end())), progress,
                         [&](const JournalRecord& stored) {
                           if (!stored.record.id || stored.fate == Fate::Duplicate) return;
                           sought.erase(*stored.record.id);
                         });
    EntryCursor rows(db_);
    visitEventIds(db_, 1, sought.empty() ? 0 : lastEntryId(db_),
                  [&](EntryId entry, std::string_view eventId) {
                    const auto found = sought.find(HashedId::of(eventId, {}, {}));
                    if (found != sought.end() && rows.find(entry)->ownsId) sought.erase(found);
                  });
    for (const Doubtful& stray : strays_) {
      if (sought.contains(stray.id)) rowOf(stray.key, stray.time).batch += stray.totals;
    }
  }

  Database& db_;
  SnapshotEngine snapshot_;
  TimeRange windows_;
  const std::vector<KeyMatch>& key_;
  TimeRange events_;  // of the windows
  StoredRecords records_;
  EntryFinder entries_;
  std::set<AuditId> exclusions_ = excludingDecisions(db_);
  std::unique_ptr<Edit> edit_;  // only asked how entries stand
  WindowSums<Balance> rows_;
  absl::flat_hash_map<Key, TimeRange> wholeByKey_;  // if less than events_
  Balance leftOut_;
  std::map<Window, WindowIds> ids_;
  std::multimap<BlockId, Window> finishAfter_;
  std::vector<Doubtful> strays_;
  std::vector<std::pair<Key, Time>> unreadableInSessions_;
  Reconciliation found_;
};

}  // namespace

Reconciliation countBatch(Database& db, TimeRange windows, const std::vector<KeyMatch>& key,
                          const Progress& progress, TopicCount* topic) {
  BatchCounter counter(db, windows, key);
  counter.count(progress, topic);
  return counter.result();
}

}  // namespace tidemark
