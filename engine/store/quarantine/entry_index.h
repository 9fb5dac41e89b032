#pragma once

#include <string>
#include <vector>

#include "engine/domain/entry.h"
#include "engine/store/sqlite/database.h"

// A compact copy of what entries are filtered and sorted by. SQLite takes a few hundred nanoseconds
// over each row, so a million would not fit the time of a click.

namespace tidemark {

inline constexpr std::int64_t kEntriesPerSheet = 2048;

// Stores hold these as they lie in memory. What an entry lacks is less than any value.
struct EntryOutline {
  Time windowEnd = kDistantPast;
  Time eventTime = kDistantPast;
  Time arrivedAt = kDistantPast;
  double amount = 0;
  AuditId decision = 0;
  std::uint16_t place = 0;  // its id, less the sheet's first
  std::uint16_t key = 0;    // these two are places in the sheet's lists
  std::uint16_t cause = 0;
  EntryStatus status = EntryStatus::Pending;
  Reason reason = Reason::Invalid;

  bool operator==(const EntryOutline&) const = default;
};

// The outlines of neighbouring entries, by id.
struct OutlineSheet {
  std::vector<EntryOutline> outlines;
  std::vector<std::string> keys;
  std::vector<std::string> causes;

  bool operator==(const OutlineSheet&) const = default;
};

// Sheets count from 0.
[[nodiscard]] constexpr std::int64_t sheetOf(EntryId entry) {
  return (entry - 1) / kEntriesPerSheet;
}
[[nodiscard]] constexpr EntryId firstOnSheet(std::int64_t sheet) {
  return sheet * kEntriesPerSheet + 1;
}

// Only full sheets are stored. The last is made from the entries each time.
[[nodiscard]] OutlineSheet readSheet(Database& db, std::int64_t sheet);
// After its entries have changed. It does nothing unless the sheet is full.
void writeSheet(Database& db, std::int64_t sheet);
[[nodiscard]] bool sheetsAgreeWithEntries(Database& db);

}  // namespace tidemark
