#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "engine/domain/id_table.h"
#include "engine/domain/ledger.h"
#include "engine/store/sqlite/database.h"

namespace tidemark {

// Ids as blobs, since a row for each would be several times too slow. An open window's ids are
// appended to a log. A closed window's lie in small buckets by hash, so finding one reads one row.
// Ids that come after that are logged and kept in memory, until there are enough to merge.
// Until a window is forgotten its ids' prefixes are kept too, so that a restart reads a fifth as
// much.
class IdArchive {
 public:
  static constexpr std::size_t kMostLateIds = 700'000;

  explicit IdArchive(Database& db, std::size_t mostLateIds = kMostLateIds)
      : db_(db), mostLateIds_(mostLateIds) {}

  void logOpen(Time windowEnd, std::span<const HashedId> ids) { log(windowEnd, ids, false); }
  void readOpen(const IdVisitor& take) { readLog(false, take); }
  // Moves them from the log into the window's buckets, beside any that it has.
  void archive(Time windowEnd, std::span<const HashedId> logged);
  void addLate(Time windowEnd, const HashedId& id);
  [[nodiscard]] std::optional<HashedId> findClosed(Time windowEnd, const HashedId& id);
  void readPrefixes(Time after, Time upTo, const PrefixVisitor& take);

  // The ids of the windows that end by then, which must be archived and forgotten.
  void deleteUpTo(Time frontier);
  // Before each commit.
  void flush(Time forgotten);

  // Throws if a checksum is wrong, or a window that ends after `forgotten` lacks prefixes.
  [[nodiscard]] std::int64_t countChecked(Time forgotten);

 private:
  void log(Time windowEnd, std::span<const HashedId> ids, bool closed);
  void readLog(bool closed, const IdVisitor& take);
  std::map<Time, IdTable>& late();
  void mergeLargest();

  Database& db_;
  std::size_t mostLateIds_;
  std::optional<std::map<Time, IdTable>> late_;  // by the window's end; read when first needed
  std::size_t lateCount_ = 0;
  std::size_t written_ = 0;  // ids, to buckets
  std::set<Time> withUnsaved_;
};

}  // namespace tidemark
