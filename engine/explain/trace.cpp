#include "engine/explain/trace.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "engine/base/text.h"
#include "engine/domain/window_grid.h"
#include "engine/explain/stored_records.h"
#include "engine/store/audit_table.h"
#include "engine/store/catalog.h"
#include "engine/store/results/revision_table.h"

namespace tidemark {
namespace {

// It is in every revision of its window and key after `after`. A session's window and key is only
// known from those.
void findRevision(Database& db, const WindowGrid& grid, TracedCopy& copy, const Key& key,
                  RevisionId after) {
  if (grid.hasSessions()) {
    copy.revision = nextRevisionHolding(db, after, key, *copy.eventTime);
    if (copy.revision) copy.windowKey = copy.revision->windowKey;
    return;
  }
  const std::vector<Revision> history = historyOf(db, *copy.windowKey);
  const auto found = std::ranges::upper_bound(history, after, {}, &Revision::id);
  if (found != history.end()) copy.revision = *found;
}

void followEntry(Database& db, const WindowGrid& grid, TracedCopy& copy) {
  const std::optional<EntryId> id = EntryFinder(db).entryOf(copy.record);
  if (!id) db.failDamaged(fmt::format("the entry of record {} is missing", copy.record));
  const Entry& entry = copy.entry.emplace(entryById(db, *id));
  copy.eventTime = entry.eventTime;
  copy.amount = entry.amount;
  copy.key = entry.key.value_or("");
  if (entry.window && entry.key) copy.windowKey = WindowKey{*entry.window, *entry.key};
  if (entry.decision) copy.decision = auditById(db, *entry.decision);
  if (entry.status != EntryStatus::Applied) return;
  findRevision(db, grid, copy, *entry.key, lastRevisionBeforeAudit(db, entry.decision.value_or(0)));
}

std::string tellRevision(const TracedCopy& copy) {
  if (!copy.revision) return " It is due in its window's next revision.";
  return fmt::format(" It entered revision {} ({}) of its window.", copy.revision->number,
                     nameOf(copy.revision->kind));
}

std::string tellExclusion(const AuditRecord& decision) {
  return fmt::format(" It was then excluded by {} in decision {} (\"{}\"), and is in no result.",
                     printable(describeDeciders(decision)), decision.id,
                     printable(decision.why, 200));
}

std::string tellEntry(const TracedCopy& copy) {
  const Entry& entry = *copy.entry;
  std::string story =
      fmt::format("Quarantined as {}, entry {}. {}", nameOf(entry.reason), entry.id, entry.detail);
  if (entry.status == EntryStatus::Pending || !copy.decision) {
    return story + " It is pending, and in no result.";
  }
  const AuditRecord& decision = *copy.decision;
  if (decision.action == Action::ScheduledRecompute) {
    return story + " The scheduled recompute applied it." + tellRevision(copy);
  }
  if (decision.action == Action::Exclude)
    return story + " It was applied." + tellExclusion(decision);
  story += fmt::format(" It was {}{} by {} in decision {} ({}).",
                       entry.amendedPayload ? "amended, and " : "", nameOf(entry.status),
                       printable(describeDeciders(decision)), decision.id, nameOf(decision.action));
  return entry.status == EntryStatus::Applied ? story + tellRevision(copy) : story;
}

std::string tellCopy(const TracedCopy& copy) {
  switch (copy.fate) {
    case Fate::OnTime: return "Counted on time." + tellRevision(copy);
    case Fate::Late:
      return "Counted late: its window was complete, and not yet closed." + tellRevision(copy);
    case Fate::Duplicate: return "A duplicate of an earlier copy, so not counted again.";
    case Fate::Heartbeat: return "A heartbeat, which moves the watermark and is not counted.";
    case Fate::Filtered: return "Left out by fields.filter.";
    case Fate::Quarantined: break;
  }
  return tellEntry(copy);
}

}  // namespace

std::vector<TracedCopy> traceEvent(Database& db, const std::string& eventId) {
  if (eventId.empty()) return {};
  const std::vector<BlockId> filtered =
      blocksWithAnyOf(db, std::array{HashedId::of(eventId, {}, {})});
  std::set<BlockId> blocks(filtered.begin(), filtered.end());
  // A retry or an amendment can give a record an id that its block's filter does not have.
  std::set<RecordNumber> ofEntries;
  for (const EntryId id : entriesMentioning(db, eventId)) {
    if (const EntryRecord entry = entryRecord(db, id); entry.eventId == eventId)
      ofEntries.insert(entry.record);
  }
  for (const BlockId block : blocksOfRecords(db, ofEntries)) blocks.insert(block);

  WindowGrid grid(currentPipeline(db).pipeline.window);
  std::vector<TracedCopy> copies;
  StoredRecords records(db);
  records.visitBlocks({blocks.begin(), blocks.end()}, {}, [&](const JournalRecord& stored) {
    const Record& record = stored.record;
    if (record.eventId != eventId && !ofEntries.contains(stored.number)) return;
    TracedCopy& copy = copies.emplace_back(TracedCopy{
        .record = stored.number,
        .origin =
            describeOrigin(sourceInfo(db, stored.source), stored.raw.place(), stored.raw.partition),
        .arrivedAt = stored.arrival,
        .eventTime = record.eventTime,
        .key = Key(record.key),
        .amount = record.amount,
        .payload = std::string(stored.raw.bytes),
        .fate = stored.fate});
    if (std::optional<std::string> json = records.asJson(stored))
      copy.received = std::exchange(copy.payload, std::move(*json));
    if (record.kind == RecordKind::Event && !grid.hasSessions()) {
      copy.windowKey = WindowKey{grid.windowOf(*record.eventTime), Key(record.key)};
    }
    if (stored.fate == Fate::Quarantined) followEntry(db, grid, copy);
    if (stored.counted() && record.kind == RecordKind::Event) {
      findRevision(db, grid, copy, Key(record.key), lastRevisionBefore(db, copy.record));
    }
    copy.story = tellCopy(copy);
    if (stored.excludedBy != 0) {
      copy.decision = auditById(db, stored.excludedBy);
      if (!copy.revision) copy.story = "Counted.";
      copy.story += tellExclusion(*copy.decision);
    }
    ofEntries.erase(stored.number);
  });
  // An entry outlives its record in the journal.
  for (const RecordNumber record : ofEntries) {
    TracedCopy& copy = copies.emplace_back(TracedCopy{.record = record, .fate = Fate::Quarantined});
    followEntry(db, grid, copy);
    copy.origin = copy.entry->origin;
    copy.arrivedAt = copy.entry->arrivedAt;
    copy.payload = copy.entry->payload;
    copy.received = copy.entry->received;
    copy.story = tellCopy(copy);
  }
  std::ranges::sort(copies, {}, &TracedCopy::record);
  return copies;
}

}  // namespace tidemark
