#include "engine/store/quarantine/entry_table.h"

#include <fmt/core.h>

#include "engine/base/error.h"
#include "engine/store/catalog.h"
#include "engine/store/views.h"

namespace tidemark {
namespace {

// A partial index is used only where the SQL spells its number out.
static_assert(static_cast<int>(EntryStatus::Pending) == 0);
static_assert(static_cast<int>(EntryStatus::Applied) == 1);

const std::string kSelectEntryRow =
    "SELECT id, status, reason, window_start, window_end, event_time, arrived_at, key, amount, "
    "cause, event_id, owns_id, decision, decided_after_revision, distinct_value, "
    "(SELECT inputs FROM entry_measures m WHERE m.id = entries.id) FROM entries";

EntryRow takeEntryRow(Statement& from) {
  EntryRow row;
  std::optional<Time> start;
  std::optional<Time> end;
  from.read(row.id, row.status, row.reason, start, end, row.eventTime, row.arrivedAt, row.key,
            row.amount, row.cause, row.eventId, row.ownsId, row.decision, row.decidedAfter,
            row.distinct, row.measures);
  if (start && end) row.window = Window{*start, *end};
  return row;
}

void visitRowsOf(Statement rows, const Visitor<EntryRow>& visit) {
  while (rows.next()) visit(takeEntryRow(rows));
}

// A search finds most ids in the payloads. Only the others are indexed, as that is slow.
EntryId writeEntryRow(Database& db, std::optional<EntryId> id, const EntryRow& row,
                      std::string_view payload) {
  std::optional<Time> start;
  std::optional<Time> end;
  if (row.window) std::tie(start, end) = std::tie(row.window->from, row.window->to);
  const bool idOutsidePayload = row.eventId && payload.find(*row.eventId) == std::string_view::npos;
  // Any other way to fail would have SQLite copy each page that it changes to a statement journal.
  db.run("INSERT OR FAIL INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", id,
         row.status, row.reason, start, end, row.eventTime, row.arrivedAt, row.key, row.amount,
         row.cause, row.eventId, row.ownsId, row.decision, row.decidedAfter, row.distinct,
         idOutsidePayload);
  const EntryId written = db.lastInsertedId();
  if (row.eventId) keepViewTextValid(db, ViewColumn::EventId, written, *row.eventId);
  if (!row.measures.empty())
    db.run("INSERT OR FAIL INTO entry_measures VALUES (?, ?)", written, Blob{row.measures});
  return written;
}

std::optional<std::string> unlessEmpty(std::string_view text) {
  return text.empty() ? std::nullopt : std::optional<std::string>(text);
}

// With sessions, what an entry is filed under is no window of the results.
bool filesByWindow(Database& db) {
  return !db.first<bool>("SELECT has_sessions FROM pipelines");
}

Entry readEntry(Database& db, EntryId id, bool withWindow) {
  std::optional<EntryRow> row = findEntryRow(db, id);
  if (!row) throw NotFound("There is no entry {}. `tidemark quarantine list` shows them.", id);
  EntryRecord record = entryRecord(db, id);

  return {
      .id = id,
      .reason = row->reason,
      .status = row->status,
      .cause = std::move(row->cause),
      .detail = std::move(record.detail),
      .eventId = std::move(row->eventId),
      .eventTime = row->eventTime,
      .window = withWindow ? row->window : std::nullopt,
      .key = std::move(row->key),
      .amount = row->amount,
      .arrivedAt = row->arrivedAt,
      .partition = std::move(record.partition),
      .origin = describeOrigin(sourceInfo(db, record.source), record.line, record.topicPartition),
      .payload = std::move(record.payload),
      .context = std::move(record.context),
      .amendedPayload = std::move(record.amended),
      .decision = row->decision};
}

}  // namespace

std::optional<HashedId> EntryRow::hashedId() const {
  if (!eventId) return std::nullopt;
  return HashedId::of(*eventId, key.value_or(Key()), totals().sum);
}

HeldEvent EntryRow::event() const {
  return {id,
          *key,
          *eventTime,
          totals().sum,
          distinct ? std::optional(hash128(*distinct)) : std::nullopt,
          measures};
}

void EntryRow::readFrom(const Record& record) {
  const Record event = record.kind == RecordKind::Heartbeat ? Record() : record;
  eventTime = record.eventTime;
  key = unlessEmpty(event.key);
  amount = event.amount;
  cause = record.cause;
  eventId = unlessEmpty(event.eventId);
  distinct = unlessEmpty(event.distinct);
  measures = event.measures;
}

EntryId insertEntry(Database& db, const EntryRow& row, const EntryRecord& record,
                    PayloadWriter& payloads) {
  const EntryId id = writeEntryRow(db, std::nullopt, row, record.payload);
  if (!record.context.empty())
    db.run("INSERT OR FAIL INTO entry_contexts VALUES (?, ?)", id, Blob{record.context});
  const PayloadPlace place = payloads.add(id, record.payload);
  db.run("INSERT OR FAIL INTO entry_records VALUES (?, ?, ?, ?, ?, ?, ?, ?, NULL, ?, ?, ?, ?)", id,
         record.record, record.source, record.line, record.marks, record.partition,
         record.pipelineVersion, LastingText{record.detail}, record.topicPartition, place.block,
         place.start, record.payload.size());
  keepViewTextValid(db, ViewColumn::Payload, id, record.payload);
  if (record.partition) keepViewTextValid(db, ViewColumn::Partition, id, *record.partition);
  return id;
}

void setEntryStatus(Database& db, EntryId id, EntryStatus status, AuditId decision,
                    RevisionId decidedAfter) {
  db.run(
      "UPDATE OR FAIL entries SET status = ?, decision = ?, decided_after_revision = ? "
      "WHERE id = ?",
      status, decision, decidedAfter, id);
}

void updateEntry(Database& db, const EntryRow& row) {
  db.run("DELETE FROM entries WHERE id = ?", row.id);
  db.run("DELETE FROM entry_measures WHERE id = ?", row.id);
  forgetViewText(db, ViewColumn::EventId, row.id);
  writeEntryRow(db, row.id, row, entryRecord(db, row.id).payload);
}

void setEntryDetail(Database& db, EntryId id, std::string_view detail) {
  db.run("UPDATE entry_records SET detail = ? WHERE id = ?", detail, id);
}

void setEntryReading(Database& db, EntryId id, std::int64_t pipelineVersion,
                     const std::optional<std::string>& amended) {
  db.run("UPDATE entry_records SET pipeline = ?, amended = coalesce(?, amended) WHERE id = ?",
         pipelineVersion, amended ? std::optional(Blob{*amended}) : std::nullopt, id);
  if (!amended) return;
  forgetViewText(db, ViewColumn::AmendedPayload, id);
  keepViewTextValid(db, ViewColumn::AmendedPayload, id, *amended);
}

EntryId lastEntryId(Database& db) {
  return db.first<EntryId>("SELECT max(id) FROM entries");
}

std::optional<EntryRow> findEntryRow(Database& db, EntryId id) {
  static const std::string sql = kSelectEntryRow + " WHERE id = ?";
  Statement row = db.query(sql, id);
  return row.next() ? std::optional(takeEntryRow(row)) : std::nullopt;
}

EntryRecord entryRecord(Database& db, EntryId id) {
  Statement row = db.query(
      "SELECT record, source, line, defect, partition, pipeline, detail, amended, "
      "substr(bytes, start, size), topic_partition, "
      "(SELECT context FROM entry_contexts c WHERE c.id = r.id) "
      "FROM entry_records r JOIN payloads p ON p.id = bundle WHERE r.id = ?",
      id);
  if (!row.next()) db.failDamaged(fmt::format("the payload of entry {} is missing", id));
  EntryRecord record;
  row.read(record.record, record.source, record.line, record.marks, record.partition,
           record.pipelineVersion, record.detail, record.amended, record.payload,
           record.topicPartition, record.context);
  return record;
}

std::optional<EntryId> entryOfRecord(Database& db, RecordNumber record) {
  return db.first<std::optional<EntryId>>("SELECT id FROM entry_records WHERE record = ?", record);
}

Entry entryById(Database& db, EntryId id) {
  return readEntry(db, id, filesByWindow(db));
}

void visitEntriesById(Database& db, std::span<const EntryId> ids, const Visitor<Entry>& visit) {
  const bool withWindow = filesByWindow(db);
  for (const EntryId id : ids) visit(readEntry(db, id, withWindow));
}

void visitEntryRowsIn(Database& db, EntryId first, EntryId last, const Visitor<EntryRow>& visit) {
  static const std::string sql = kSelectEntryRow + " WHERE id BETWEEN ? AND ? ORDER BY id";
  visitRowsOf(db.query(sql, first, last), visit);
}

void visitEntryRowsWithId(Database& db, std::string_view eventId, const Visitor<EntryRow>& visit) {
  visitRowsOf(db.query(kSelectEntryRow + " WHERE event_id = ?", eventId), visit);
}

void visitAppliedRows(Database& db, const Key& key, TimeRange eventTime,
                      const Visitor<EntryRow>& visit) {
  static const std::string sql =
      kSelectEntryRow + " WHERE status = 1 AND key = ? AND event_time >= ? AND event_time < ?";
  visitRowsOf(db.query(sql, key, eventTime.from, eventTime.to), visit);
}

void visitPendingRows(Database& db, Reason reason, std::optional<Time> windowEnd,
                      const Visitor<EntryRow>& visit) {
  static const std::string sql =
      kSelectEntryRow + " WHERE status = 0 AND reason = ? AND window_end IS ?";
  visitRowsOf(db.query(sql, reason, windowEnd), visit);
}

}  // namespace tidemark
