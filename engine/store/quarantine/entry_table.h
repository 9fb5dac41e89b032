#pragma once

#include <optional>
#include <span>
#include <string>

#include "engine/domain/batch.h"
#include "engine/domain/ledger.h"
#include "engine/domain/query.h"
#include "engine/store/quarantine/payload_table.h"
#include "engine/store/sqlite/database.h"

// Quarantine entries. What decisions read lies in one narrow table, and the rest in others. Whoever
// changes a row must have its block of index rows written again.

namespace tidemark {

struct EntryRow {
  EntryId id = 0;
  EntryStatus status = EntryStatus::Pending;
  Reason reason = Reason::Invalid;
  std::optional<Window> window;
  std::optional<Time> eventTime;
  std::optional<Time> arrivedAt;
  std::optional<Key> key;
  std::optional<Decimal> amount;
  std::string cause;
  std::optional<std::string> eventId;
  bool ownsId = false;  // it passed the duplicate check, so its id is known because of it
  std::optional<AuditId> decision;
  // The last revision written before that decision. An applied entry is in every later one.
  std::optional<RevisionId> decidedAfter;
  std::optional<std::string> distinct;
  std::string measures;  // see measure_inputs.h

  [[nodiscard]] Totals totals() const { return {1, amount.value_or(Decimal())}; }
  [[nodiscard]] UnitTotals totalsIn(const Units& units) const {
    return {1, amount, units, key ? std::string_view(*key) : ""};
  }
  [[nodiscard]] std::optional<HashedId> hashedId() const;
  // Of one that has a key and an event time.
  [[nodiscard]] HeldEvent event() const;
  // Takes over all that a decoder found. A heartbeat gets a time and no key.
  void readFrom(const Record& record);
  static auto packed(auto& self) {
    return std::tie(self.id, self.status, self.reason, self.window, self.eventTime, self.arrivedAt,
                    self.key, self.amount, self.cause, self.eventId, self.ownsId, self.decision,
                    self.decidedAfter, self.distinct, self.measures);
  }
};

struct EntryRecord {
  RecordNumber record = 0;
  SourceId source = 0;
  std::int64_t line = 0;  // or its offset, in a topic
  PartitionId topicPartition = kNoPartition;
  std::uint8_t marks = 0;  // see RawRecord
  std::optional<std::string> partition;
  std::int64_t pipelineVersion = 0;  // that gave the row its values
  std::string detail;
  std::optional<std::string> amended;
  std::string payload;
  std::string context;  // see MessageContext
};

// `row.id` is ignored.
EntryId insertEntry(Database& db, const EntryRow& row, const EntryRecord& record,
                    PayloadWriter& payloads);
void setEntryStatus(Database& db, EntryId id, EntryStatus status, AuditId decision,
                    RevisionId decidedAfter);
// Writes every column of the row.
void updateEntry(Database& db, const EntryRow& row);
void setEntryDetail(Database& db, EntryId id, std::string_view detail);
// After a retry or an amendment.
void setEntryReading(Database& db, EntryId id, std::int64_t pipelineVersion,
                     const std::optional<std::string>& amended);

[[nodiscard]] EntryId lastEntryId(Database& db);
[[nodiscard]] std::optional<EntryRow> findEntryRow(Database& db, EntryId id);
[[nodiscard]] EntryRecord entryRecord(Database& db, EntryId id);
[[nodiscard]] std::optional<EntryId> entryOfRecord(Database& db, RecordNumber record);
[[nodiscard]] Entry entryById(Database& db, EntryId id);

void visitEntriesById(Database& db, std::span<const EntryId> ids, const Visitor<Entry>& visit);
void visitEntryRowsIn(Database& db, EntryId first, EntryId last, const Visitor<EntryRow>& visit);

// In no particular order.
void visitEntryRowsWithId(Database& db, std::string_view eventId, const Visitor<EntryRow>& visit);
void visitAppliedRows(Database& db, const Key& key, TimeRange eventTime,
                      const Visitor<EntryRow>& visit);
void visitPendingRows(Database& db, Reason reason, std::optional<Time> windowEnd,
                      const Visitor<EntryRow>& visit);

}  // namespace tidemark
