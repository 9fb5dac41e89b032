#include "engine/explain/events.h"

#include "engine/explain/record_search.h"
#include "engine/explain/stage_progress.h"
#include "engine/store/catalog.h"
#include "engine/store/exclusion_table.h"
#include "engine/store/quarantine/entry_search.h"

namespace tidemark {
namespace {

class EventDescriber {
 public:
  explicit EventDescriber(Database& db) : db_(db) {}

  CountedEvent ofRecord(const JournalRecord& stored) {
    const Record& record = stored.record;
    Source& source = sourceOf(stored.source);
    CountedEvent event{
        .record = stored.number,
        .eventTime = *record.eventTime,
        .arrivedAt = stored.arrival,
        .key = Key(record.key),
        .amount = record.amount,
        .fate = stored.fate,
        .origin = describeOrigin(source.info, stored.raw.place(), stored.raw.partition),
        .payload = std::string(stored.raw.bytes)};
    if (!record.eventId.empty()) event.eventId = record.eventId;
    if (stored.excludedBy != 0) event.excludedBy = stored.excludedBy;
    if (std::optional<std::string> json = source.decoder->asJson(stored.raw))
      event.received = std::exchange(event.payload, std::move(*json));
    return event;
  }

  CountedEvent ofEntry(const EntryRow& row) {
    EntryRecord stored = entryRecord(db_, row.id);
    CountedEvent event{
        .record = stored.record,
        .entry = row.id,
        .eventTime = *row.eventTime,
        .arrivedAt = row.arrivedAt,
        .key = *row.key,
        .amount = row.amount,
        .fate = Fate::Quarantined,
        .origin = describeOrigin(sourceOf(stored.source).info, stored.line, stored.topicPartition),
        .payload = stored.amended.value_or(stored.payload)};
    if (!stored.eventId.empty()) event.eventId = stored.eventId;
    if (!stored.amended) event.received = std::move(stored.received);
    if (row.status == EntryStatus::Rejected) event.excludedBy = row.decision;
    return event;
  }

 private:
  struct Source {
    SourceInfo info;
    std::optional<Decoder> decoder;
  };

  Source& sourceOf(SourceId id) {
    Source& source = sources_[id];
    if (!source.decoder) {
      source.info = sourceInfo(db_, id);
      source.decoder.emplace(currentPipeline(db_).pipeline, storedDialect(db_, id));
    }
    return source;
  }

  Database& db_;
  std::map<SourceId, Source> sources_;
};

}  // namespace

void visitEntriesAmong(Database& db, const EventFilter& filter, const Visitor<EntryRow>& visit) {
  if (filter.set == EventSet::Late) return;
  const bool excluded = filter.set == EventSet::Excluded;
  const std::set<AuditId> exclusions = excludingDecisions(db);
  if (excluded ? exclusions.empty() : storedHealth(db).appliedEntries == 0) return;
  visitEntryRows(db,
                 {.status = excluded ? EntryStatus::Rejected : EntryStatus::Applied,
                  .eventTime = filter.eventTime,
                  .arrival = filter.arrival,
                  .key = filter.key,
                  .text = filter.text,
                  .where = filter.where},
                 [&](const EntryRow& row) {
                   if (!excluded || exclusions.contains(*row.decision)) visit(row);
                 });
}

EventSearch visitEvents(Database& db, EventFilter filter, std::int64_t limit,
                        const Visitor<CountedEvent>& visit, const Progress& progress) {
  const EventSearch search{keepToRawRecords(db, filter.eventTime)};
  EventDescriber describer(db);
  if (limit == 0) return search;
  const bool goesOn =
      searchRecords(db, {.filter = filter, .blocks = blocksFor(db, filter)}, progress,
                    [&](const JournalRecord& stored, const ProbedValue& /*value*/) {
                      visit(describer.ofRecord(stored));
                      return --limit != 0;
                    });
  if (!goesOn) return search;
  StageProgress reading(progress, "Searching the applied entries", lastEntryId(db));
  visitEntriesAmong(db, filter, [&](const EntryRow& row) {
    reading.step(row.id);
    if (limit == 0) return;
    --limit;
    visit(describer.ofEntry(row));
  });
  return search;
}

}  // namespace tidemark
