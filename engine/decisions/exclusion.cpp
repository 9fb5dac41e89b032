#include "engine/decisions/exclusion.h"

#include <algorithm>

#include "engine/base/text.h"
#include "engine/base/text_map.h"
#include "engine/domain/session_list.h"
#include "engine/explain/events.h"
#include "engine/explain/record_search.h"
#include "engine/explain/snapshot_engine.h"

namespace tidemark {
namespace {

std::vector<TimeRange> joinOverlaps(std::vector<TimeRange> ranges) {
  std::ranges::sort(ranges);
  std::vector<TimeRange> joined;
  for (const TimeRange range : ranges) {
    if (joined.empty() || joined.back().to < range.from) joined.push_back(range);
    joined.back().to = std::max(joined.back().to, range.to);
  }
  return joined;
}

BlockId lastBlockId(Database& db) {
  return db.first<BlockId>("SELECT max(id) FROM journal");
}

// Counts the records of the blocks after `after` that lie in the recounts' ranges and stay.
std::vector<Recount> countAgain(Database& db, const Exclusion& exclusion, BlockId after,
                                const Progress& progress) {
  struct Counting {
    Recount recount;
    std::map<TimeRange, Totals> slices;
    SessionList<Totals> sessions;
  };
  const Pipeline pipeline = currentPipeline(db).pipeline;
  const std::vector<DistinctId> distinctIds = distinctIdsOf(pipeline);
  TextMap<Counting> byKey;
  std::vector<TimeRange> ranges;
  for (const Recount& wanted : exclusion.recounts) {
    byKey[wanted.key].recount = {
        wanted.key, wanted.ranges, {}, std::vector<std::vector<DistinctValue>>(distinctIds.size())};
    std::ranges::copy(wanted.ranges, std::back_inserter(ranges));
  }
  std::set<BlockId> blocks;
  for (const TimeRange range : joinOverlaps(ranges)) {
    for (const BlockId block : blocksFor(db, {.eventTime = range})) {
      if (block > after) blocks.insert(block);
    }
  }
  WindowGrid grid(pipeline.window);
  Totals event;
  searchRecords(db, {.blocks = {blocks.begin(), blocks.end()}}, progress,
                [&](const JournalRecord& stored, const ProbedValue& /*value*/) {
                  const Record& record = stored.record;
                  const Time time = *record.eventTime;
                  const auto found = byKey.find(record.key);
                  if (found == byKey.end() || found->second.recount.rangeAround(time) == nullptr ||
                      std::ranges::binary_search(exclusion.records, stored.number, {},
                                                 &ExcludedRecord::number))
                    return true;
                  Counting& counting = found->second;
                  readEventTotals(record.amount, record.measures, CountedAs::Record, event);
                  (grid.hasSessions() ? counting.sessions.join(grid, grid.sessionOf(time))
                                      : counting.slices[grid.coverOf(time).slice]) += event;
                  for (std::size_t at = 0; at < distinctIds.size(); ++at) {
                    if (const auto value = record.distinctValue(distinctIds[at]))
                      counting.recount.values[at].push_back({*value, time});
                  }
                  return true;
                });
  std::vector<Recount> recounts;
  for (auto& [key, counting] : byKey) {
    for (const auto& [slice, totals] : counting.slices)
      counting.recount.parts.push_back({slice, totals});
    for (const auto& piece : counting.sessions.pieces())
      counting.recount.parts.push_back({piece.window, piece.value});
    recounts.push_back(std::move(counting.recount));
  }
  return recounts;
}

class ExclusionFinder {
 public:
  ExclusionFinder(Database& db, RecordNumber lastRecord, const Progress& progress)
      : db_(db),
        lastRecord_(lastRecord),
        progress_(progress),
        pipeline_(currentPipeline(db).pipeline) {
    found_.exclusion.after = lastChangeOfExclusions(db);
  }

  void findMatching(EventFilter filter) {
    if (filter.set == EventSet::Excluded) throw UsageError("Those events are excluded already.");
    const TimeRange asked = filter.eventTime;
    const std::optional<Time> kept = keepToWholeResults(filter.eventTime);
    if (kept && asked.from != kDistantPast) {
      throw Refusal(
          "The raw records before {} UTC have expired, so those events cannot be excluded. Nothing "
          "was changed. Choose a range from then on.",
          describeTime(*kept));
    }
    collect(filter, blocksFor(db_, filter), [](const JournalRecord& /*stored*/) { return true; });
    visitEntriesAmong(db_, filter, [&](const EntryRow& row) {
      if (entryRecord(db_, row.id).record <= lastRecord_) found_.entries.push_back(row.id);
    });
    found_.note = describe(filter);
    if (kept) found_.note += " Earlier ones have expired, and stay as they are.";
  }

  void findNamed(const Decision& decision) {
    found_.named = true;
    const std::set<std::string, std::less<>> ids(decision.eventIds.begin(),
                                                 decision.eventIds.end());
    const std::set<RecordNumber> records(decision.records.begin(), decision.records.end());
    EventFilter filter;
    const std::optional<Time> kept = keepToWholeResults(filter.eventTime);
    std::vector<HashedId> hashes;
    hashes.reserve(ids.size());
    for (const std::string& id : ids) hashes.push_back(HashedId::of(id, {}, {}));
    std::vector<BlockId> blocks;
    std::ranges::set_union(ids.empty() ? std::vector<BlockId>() : blocksWithAnyOf(db_, hashes),
                           blocksOfRecords(db_, records), std::back_inserter(blocks));

    std::set<std::string> seenIds;
    std::set<RecordNumber> seenRecords;
    const auto isNamed = [&](std::string_view id, RecordNumber record) {
      if (!ids.contains(id) && !records.contains(record)) return false;
      seenIds.emplace(id);
      seenRecords.insert(record);
      return true;
    };
    collect(filter, blocks, [&](const JournalRecord& stored) {
      return isNamed(stored.record.eventId, stored.number);
    });
    for (const EntryId id : entriesNamed(ids, records)) {
      const std::optional<EntryRow> row = findEntryRow(db_, id);
      if (!row || row->status != EntryStatus::Applied ||
          !filter.eventTime.contains(*row->eventTime))
        continue;
      if (const EntryRecord stored = entryRecord(db_, id); isNamed(stored.eventId, stored.record))
        found_.entries.push_back(id);
    }
    const std::string expired =
        kept ? fmt::format(", or it is from before {} UTC and its raw record has expired",
                           describeTime(*kept))
             : "";
    for (const std::string& id : ids) {
      if (!seenIds.contains(id))
        throw Refusal(
            "No event \"{}\" is in the results{}. Nothing was changed. `tidemark trace` says what "
            "became of it.",
            printable(id), expired);
    }
    for (const RecordNumber record : records) {
      if (!seenRecords.contains(record))
        throw Refusal("Record {} is not in the results{}. Nothing was changed.", record, expired);
    }
    seenIds.erase("");
    if (!seenIds.empty())
      found_.note = printable("Named " + someInWords({seenIds.begin(), seenIds.end()}), 400) + '.';
  }

  FoundExclusion finish() {
    if (needsAppliedEvents(pipeline_) && !found_.exclusion.records.empty()) recount();
    return std::move(found_);
  }

 private:
  // The raw records of an event's neighbours are needed too.
  std::optional<Time> keepToWholeResults(TimeRange& eventTime) {
    TimeRange all;
    const std::optional<Time> raw = keepToRawRecords(db_, all);
    if (!raw) return std::nullopt;
    const WindowGrid grid(pipeline_.window);
    Time kept = grid.slides() ? grid.widen({.to = *raw}).to : *raw;
    // A session may have begun in the period before its event's.
    if (grid.hasSessions()) kept = grid.periodOf(storedHealth(db_).frontiers.expired).from;
    return std::exchange(eventTime.from, std::max(eventTime.from, kept)) < kept
               ? std::optional(kept)
               : std::nullopt;
  }

  void collect(const EventFilter& filter, std::vector<BlockId> blocks,
               const std::function<bool(const JournalRecord&)>& wants) {
    searchRecords(db_, {.filter = filter, .blocks = std::move(blocks)}, progress_,
                  [&](const JournalRecord& stored, const ProbedValue& /*value*/) {
                    if (stored.number > lastRecord_) return false;
                    if (!stored.isInResults() || !wants(stored)) return true;
                    const Record& record = stored.record;
                    found_.exclusion.records.push_back(
                        {stored.block,
                         stored.number,
                         std::string(record.eventId),
                         {0, Key(record.key), *record.eventTime, record.amount.value_or(Decimal()),
                          record.distinctValue(kDistinctField), std::string(record.measures)}});
                    return true;
                  });
  }

  std::set<EntryId> entriesNamed(const std::set<std::string, std::less<>>& ids,
                                 const std::set<RecordNumber>& records) {
    std::set<EntryId> entries;
    if (storedHealth(db_).appliedEntries == 0) return entries;
    if (!ids.empty()) {
      visitEventIds(db_, 1, lastEntryId(db_), [&](EntryId entry, std::string_view id) {
        if (ids.contains(id)) entries.insert(entry);
      });
    }
    EntryFinder finder(db_);
    for (const RecordNumber record : records) {
      if (const std::optional<EntryId> entry = finder.entryOf(record)) entries.insert(*entry);
    }
    return entries;
  }

  void recount() {
    Exclusion& exclusion = found_.exclusion;
    SnapshotEngine snapshot(db_);
    const std::unique_ptr<Edit> edit = snapshot.engine.edit();
    std::map<Key, std::set<TimeRange>> ranges;
    exclusion.waiting = static_cast<std::int64_t>(
        std::erase_if(exclusion.records, [&](const ExcludedRecord& record) {
          const std::optional<TimeRange> range =
              edit->rangeToRecount(record.event.key, record.event.time);
          if (!range && found_.named) {
            throw Refusal(
                "The session of {} is still open. Nothing was changed. Exclude it once that has "
                "closed.",
                record.eventId.empty() ? fmt::format("record {}", record.number)
                                       : '"' + printable(record.eventId) + '"');
          }
          if (range) ranges[record.event.key].insert(*range);
          return !range;
        }));
    for (const auto& [key, ofKey] : ranges)
      exclusion.recounts.push_back({key, joinOverlaps({ofKey.begin(), ofKey.end()})});
    exclusion.recounts = countAgain(db_, exclusion, 0, progress_);
    exclusion.recountedUpTo = lastBlockId(db_);
  }

  [[nodiscard]] std::string describe(const EventFilter& filter) const {
    std::string text = filter.set == EventSet::Late ? "Late events" : "Events";
    if (!filter.where.empty()) text += " where " + printable(filter.where, 1000);
    if (!filter.text.empty())
      text += fmt::format(" that mention \"{}\"", printable(filter.text, 200));
    for (const KeyMatch& match : filter.key)
      text += printable(
          fmt::format(", of {} {}", pipeline_.fields.keys.at(match.field), match.value), 200);
    if (filter.eventTime.from > kDistantPast)
      text += ", from " + describeTime(filter.eventTime.from) + " UTC";
    if (filter.eventTime.to < kDistantFuture)
      text += ", before " + describeTime(filter.eventTime.to) + " UTC";
    return text + '.';
  }

  Database& db_;
  RecordNumber lastRecord_;
  const Progress& progress_;
  Pipeline pipeline_;
  FoundExclusion found_;
};

}  // namespace

FoundExclusion findExclusion(Database& db, const Decision& decision, RecordNumber lastRecord,
                             const Progress& progress) {
  ExclusionFinder finder(db, lastRecord, progress);
  if (!decision.eventIds.empty() || !decision.records.empty()) {
    finder.findNamed(decision);
  } else if (decision.events == EventFilter()) {
    throw UsageError("Say which events to exclude: name them, or give a filter.");
  } else {
    finder.findMatching(decision.events);
  }
  return finder.finish();
}

std::vector<Recount> recountSince(Database& db, const Exclusion& exclusion, BlockId& after) {
  if (exclusion.recounts.empty() || after == lastBlockId(db)) return {};
  return countAgain(db, exclusion, std::exchange(after, lastBlockId(db)), {});
}

}  // namespace tidemark
