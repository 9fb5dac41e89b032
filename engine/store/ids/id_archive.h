#pragma once

#include <absl/container/flat_hash_set.h>

#include <functional>
#include <map>
#include <span>
#include <vector>

#include "engine/domain/record.h"
#include "engine/domain/revision.h"
#include "engine/store/sqlite/database.h"

namespace tidemark {

// Ids as blobs, since a row for each would be several times too slow. An open window's ids are
// appended to a log. A closed window's lie in small buckets by hash, so finding one reads one row.
// Ids that come after that are logged and kept in memory, until there are enough to merge.
class IdArchive {
 public:
  using IdsVisitor = std::function<void(Window, std::span<const HashedId>)>;

  static constexpr std::size_t kMostLateIds = 250'000;

  explicit IdArchive(Database& db, std::size_t mostLateIds = kMostLateIds)
      : db_(db), mostLateIds_(mostLateIds) {}

  void logOpen(Window window, std::span<const HashedId> ids);
  void readOpen(const IdsVisitor& take);
  void archive(Window window, std::span<const HashedId> ids);

  void addLate(Window window, const HashedId& id);
  [[nodiscard]] std::optional<HashedId> findClosed(Window window, const HashedId& id);

  // The ids of the windows that end by then, which must be archived.
  void forgetUpTo(Time frontier);

  // Before each commit.
  void flush();
  // Throws if a checksum is wrong.
  [[nodiscard]] std::int64_t countChecked();

 private:
  struct LateIds {
    absl::flat_hash_set<HashedId, ById, ById> all;
    std::vector<HashedId> unsaved;
  };

  void log(Window window, std::span<const HashedId> ids, bool closed);
  void readLog(bool closed, const IdsVisitor& take);
  std::map<Window, LateIds>& late();
  void mergeLargest();

  Database& db_;
  std::size_t mostLateIds_;
  std::optional<std::map<Window, LateIds>> late_;  // read when first needed
  std::size_t lateCount_ = 0;
  std::vector<Window> withUnsaved_;
};

}  // namespace tidemark
