#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

#include "engine/base/cancellation.h"
#include "engine/base/mutex.h"
#include "engine/store/sqlite/database.h"

namespace tidemark {

// Connections that only read, one for each query that is running.
class ReaderPool {
 public:
  // Throws if there is no store at `path`.
  explicit ReaderPool(std::filesystem::path path);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  // Calls `query` with a connection that sees one committed state.
  template <class Query>
  auto read(const Query& query) {
    throwIfCancelled();
    Lease lease(*this);
    if constexpr (std::is_void_v<decltype(query(*lease.db))>) {
      query(*lease.db);
      lease.db->checkUnchanged();
    } else {
      auto answer = query(*lease.db);
      lease.db->checkUnchanged();
      return answer;
    }
  }

 private:
  // A connection, and its snapshot.
  struct Lease {
    explicit Lease(ReaderPool& from);
    ~Lease();
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;

    ReaderPool& pool;
    std::unique_ptr<Database> db;
    std::optional<ReadTransaction> snapshot;
  };

  std::unique_ptr<Database> take();

  std::filesystem::path path_;
  Mutex mutex_;
  std::vector<std::unique_ptr<Database>> idle_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace tidemark
