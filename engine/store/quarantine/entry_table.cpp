#include "engine/store/quarantine/entry_table.h"

#include <algorithm>
#include <numeric>

#include "engine/base/packing.h"
#include "engine/store/catalog.h"
#include "engine/store/quarantine/payload_table.h"

namespace tidemark {

namespace {

std::optional<std::string> unlessEmpty(std::string text) {
  return text.empty() ? std::nullopt : std::optional(std::move(text));
}

// With sessions, what an entry is filed under is no window of the results.
bool filesByWindow(Database& db) {
  return !db.first<bool>("SELECT has_sessions FROM pipelines");
}

template <class T>
T takePacked(Statement& row) {
  const auto bytes = row.take<std::string_view>();
  return bytes.empty() ? T() : unpack<T>(bytes);
}

// From the columns event_id, event_id_at and event_id_size.
std::string_view takeEventId(Statement& row, std::string_view payload) {
  const auto whole = row.take<std::string_view>();
  const std::size_t at = std::min(row.take<std::size_t>(), payload.size());
  return whole.empty() ? payload.substr(at, row.take<std::size_t>()) : whole;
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
      .eventId = unlessEmpty(std::move(record.eventId)),
      .eventTime = row->eventTime,
      .window = withWindow ? row->window : std::nullopt,
      .key = std::move(row->key),
      .amount = row->amount,
      .arrivedAt = row->arrivedAt,
      .partition = unlessEmpty(std::move(record.partition)),
      .origin = describeOrigin(sourceInfo(db, record.source), record.line, record.topicPartition),
      .payload = std::move(record.payload),
      .received = std::move(record.received),
      .context = std::move(record.context),
      .amendedPayload = std::move(record.amended),
      .decision = row->decision};
}

}  // namespace

EntryId lastEntryId(Database& db) {
  return db.first<EntryId>("SELECT id FROM plain_entries ORDER BY id DESC LIMIT 1");
}

std::optional<EntryRow> findEntryRow(Database& db, EntryId id) {
  std::optional<EntryRow> found;
  visitOwnRows(db, id, id, [&](const EntryRow& row) { found = row; });
  return found;
}

void visitOwnRows(Database& db, EntryId first, EntryId last, const Visitor<EntryRow>& visit) {
  Statement from = db.query(
      "SELECT id, status, reason, window_start, window_end, event_time, arrived_at, key, amount, "
      "cause, "
      "owns_id, decision, inputs FROM plain_entries WHERE id BETWEEN ? AND ? "
      "ORDER BY id",
      first, last);
  for (EntryRow row; from.next(); visit(row)) {
    Window window;
    from.read(row.id, row.status, row.reason, window.from, window.to, row.eventTime, row.arrivedAt,
              row.key, row.amount, row.cause, row.ownsId, row.decision);
    auto inputs = takePacked<EntryInputs>(from);
    row.distinct = std::move(inputs.distinct);
    row.measures = std::move(inputs.measures);
    row.window = row.eventTime ? std::optional(window) : std::nullopt;
  }
}

EntryRecord entryRecord(Database& db, EntryId id) {
  Statement row = db.query(
      "SELECT record, source, line, \"partition\", pipeline, detail, amended, "
      "(SELECT substr(bytes, start, size) FROM payloads p WHERE p.id <= r.id ORDER BY p.id DESC "
      "LIMIT 1), "
      "message, event_id, event_id_at, event_id_size FROM plain_entries r WHERE r.id = ?",
      id);
  if (!row.next()) db.failDamaged(fmt::format("entry {} is missing", id));
  EntryRecord record;
  row.read(record.record, record.source, record.line, record.partition, record.pipelineVersion,
           record.detail, record.amended, record.payload);
  auto message = takePacked<EntryMessage>(row);
  record.topicPartition = message.topicPartition;
  record.marks = message.marks;
  record.context = std::move(message.context);
  record.received = std::move(message.received);
  record.eventId = takeEventId(row, record.payload);
  return record;
}

Entry entryById(Database& db, EntryId id) {
  return readEntry(db, id, filesByWindow(db));
}

void visitEntriesById(Database& db, std::span<const EntryId> ids, const Visitor<Entry>& visit) {
  const bool withWindow = filesByWindow(db);
  for (const EntryId id : ids) visit(readEntry(db, id, withWindow));
}

void visitEventIds(Database& db, EntryId first, EntryId last,
                   const std::function<void(EntryId, std::string_view)>& visit) {
  std::string payloads;
  Statement row = db.query(
      "SELECT id, start, event_id, event_id_at, event_id_size FROM plain_entries WHERE id BETWEEN "
      "? AND ? ORDER BY id",
      first, last);
  while (row.next()) {
    const auto id = row.take<EntryId>();
    const std::size_t start = row.take<std::size_t>() - 1;
    if (start == 0 || payloads.empty()) {
      payloads =
          db.first<std::string>("SELECT bytes FROM payloads WHERE id <= ? ORDER BY id DESC", id);
    }

    visit(id,
          takeEventId(row, std::string_view(payloads).substr(std::min(start, payloads.size()))));
  }
}

std::vector<EntryId> entriesMentioning(Database& db, std::string_view eventId) {
  std::vector<EntryId> found = entriesContaining(db, eventId);
  const std::size_t inPayloads = found.size();
  for (Statement row = db.query("SELECT id FROM plain_entries WHERE id IN (SELECT id FROM "
                                "entry_event_ids WHERE event_id = ?1) AND event_id = ?1",
                                eventId);
       row.next();) {
    found.push_back(row.take<EntryId>());
  }
  if (found.size() == inPayloads) return found;
  std::ranges::sort(found);
  found.erase(std::ranges::unique(found).begin(), found.end());
  return found;
}

// Entries are numbered in the order of their records.
std::optional<EntryId> EntryFinder::entryOf(RecordNumber record) {
  const auto recordOf = [this](EntryId id) {
    return db_.first<RecordNumber>("SELECT record FROM plain_entries WHERE id = ?", id);
  };
  if (recordOf(last_ + 1) == record) return ++last_;
  EntryId before = 0;
  for (EntryId after = lastEntryId(db_) + 1; before + 1 < after;) {
    const EntryId middle = std::midpoint(before, after);
    (recordOf(middle) <= record ? before : after) = middle;
  }
  last_ = before;
  return recordOf(last_) == record ? std::optional(last_) : std::nullopt;
}

}  // namespace tidemark
