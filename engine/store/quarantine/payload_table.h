#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/base/packing.h"
#include "engine/domain/entry.h"
#include "engine/store/sqlite/database.h"

// The original bytes of quarantine entries. A row is a block of neighbours, under the id of the
// first, since searching spends far longer on a row than on its bytes.

namespace tidemark {

class PayloadWriter {
 public:
  explicit PayloadWriter(Database& db) : db_(db) {}

  // Entries must come one after another. No payload can be read before the next flush().
  // Returns where it starts in its block, from 1 as in SQL.
  [[nodiscard]] std::int64_t add(EntryId entry, std::string_view payload);
  void flush();

 private:
  Database& db_;
  EntryId first_ = 0;  // 0 while there is none
  Packer sizes_;
  std::string bytes_;
};

// Ascending. The connection remembers its last search, and goes on from there if it is repeated.
[[nodiscard]] const std::vector<EntryId>& entriesContaining(Database& db, std::string_view text);

}  // namespace tidemark
