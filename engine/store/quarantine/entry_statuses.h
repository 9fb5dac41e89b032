#pragma once

#include <cstdint>
#include <vector>

#include "engine/domain/entry.h"
#include "engine/store/sqlite/database.h"

namespace tidemark {

// Entries are read, and their statuses written, a block at a time. Blocks count from 0.
inline constexpr std::int64_t kEntriesPerBlock = 1024;
[[nodiscard]] constexpr std::int64_t blockOfEntry(EntryId entry) {
  return (entry - 1) / kEntriesPerBlock;
}
[[nodiscard]] constexpr EntryId firstEntryOf(std::int64_t block) {
  return block * kEntriesPerBlock + 1;
}

// What decisions have made of the entries of one block. A decision writes only these, so it costs
// by the block and not by the entry.
class EntryStatuses {
 public:
  // Each entry has this many times its latest decision, plus its status. They are stored as decimal
  // numbers of one width, which SQL can read.
  static constexpr int kStatuses = 4;

  EntryStatuses(Database& db, std::int64_t block);

  [[nodiscard]] EntryStatus statusAt(std::size_t place) const {
    return static_cast<EntryStatus>(numbers_[place] % kStatuses);
  }
  // 0 if there has been none.
  [[nodiscard]] AuditId decisionAt(std::size_t place) const { return numbers_[place] / kStatuses; }
  void set(std::size_t place, EntryStatus status, AuditId decision) {
    numbers_[place] = decision * kStatuses + static_cast<int>(status);
  }
  void write(Database& db) const;

 private:
  std::int64_t block_;
  std::vector<std::int64_t> numbers_ = std::vector<std::int64_t>(kEntriesPerBlock);
};

}  // namespace tidemark
