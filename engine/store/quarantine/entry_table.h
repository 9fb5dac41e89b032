#pragma once

#include <span>
#include <vector>

#include "engine/domain/query.h"
#include "engine/store/quarantine/entry_row.h"
#include "engine/store/sqlite/database.h"

namespace tidemark {

// Reads single entries from their own rows. entry_search.h reads many.

[[nodiscard]] EntryId lastEntryId(Database& db);
[[nodiscard]] std::optional<EntryRow> findEntryRow(Database& db, EntryId id);
void visitOwnRows(Database& db, EntryId first, EntryId last, const Visitor<EntryRow>& visit);
[[nodiscard]] EntryRecord entryRecord(Database& db, EntryId id);

[[nodiscard]] Entry entryById(Database& db, EntryId id);
void visitEntriesById(Database& db, std::span<const EntryId> ids, const Visitor<Entry>& visit);

// An event id is stored as its place in the payload, if the payload spells it.
void visitEventIds(Database& db, EntryId first, EntryId last,
                   const std::function<void(EntryId, std::string_view)>& visit);
// Ascending: the entries that have this id, or have it anywhere in their payloads.
[[nodiscard]] std::vector<EntryId> entriesMentioning(Database& db, std::string_view eventId);

// Finds the entry of a quarantined record. It is quickest for one record after another.
class EntryFinder {
 public:
  explicit EntryFinder(Database& db) : db_(db) {}

  [[nodiscard]] std::optional<EntryId> entryOf(RecordNumber record);

 private:
  Database& db_;
  EntryId last_ = 0;
};

}  // namespace tidemark
