#pragma once

#include <string>
#include <vector>

#include "engine/domain/entry.h"
#include "engine/store/sqlite/database.h"

// A compact copy of what entries are filtered and sorted by. SQLite takes a few hundred nanoseconds
// over each row, so a million would not fit the time of a click.

namespace tidemark {

inline constexpr std::int64_t kEntriesPerIndexBlock = 2048;

// Stores hold these as they lie in memory. What an entry lacks is less than any value.
struct IndexRow {
  Time windowEnd = kDistantPast;
  Time eventTime = kDistantPast;
  Time arrivedAt = kDistantPast;
  double amount = 0;
  AuditId decision = 0;
  std::uint16_t place = 0;  // its id, less the block's first
  std::uint16_t key = 0;    // these two are places in the block's lists
  std::uint16_t cause = 0;
  EntryStatus status = EntryStatus::Pending;
  Reason reason = Reason::Invalid;

  bool operator==(const IndexRow&) const = default;
};

// The index rows of neighbouring entries, by id.
struct IndexBlock {
  std::vector<IndexRow> indexRows;
  std::vector<std::string> keys;
  std::vector<std::string> causes;

  bool operator==(const IndexBlock&) const = default;
};

// Blocks count from 0.
[[nodiscard]] constexpr std::int64_t indexBlockOf(EntryId entry) {
  return (entry - 1) / kEntriesPerIndexBlock;
}
[[nodiscard]] constexpr EntryId firstInIndexBlock(std::int64_t block) {
  return block * kEntriesPerIndexBlock + 1;
}

// Only full blocks are stored. The last is made from the entries each time.
[[nodiscard]] IndexBlock readIndexBlock(Database& db, std::int64_t block);
// After its entries have changed. It does nothing unless the block is full.
void writeIndexBlock(Database& db, std::int64_t block);
[[nodiscard]] bool indexAgreesWithEntries(Database& db);

}  // namespace tidemark
