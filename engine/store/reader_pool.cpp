#include "engine/store/reader_pool.h"

#include "engine/store/schema.h"

namespace tidemark {

ReaderPool::ReaderPool(std::filesystem::path path) : path_(std::move(path)) {
  idle_.push_back(openForReading(path_));
}

// Only within a snapshot is it sure that no migration comes between the look and the query.
ReaderPool::Lease::Lease(ReaderPool& from) : pool(from) {
  while (!snapshot || wasMigratedSince(*db)) {
    snapshot.reset();
    db = pool.take();
    db->watchWork(throwIfCancelled);
    snapshot.emplace(*db);
  }
}

ReaderPool::Lease::~Lease() {
  snapshot.reset();
  const MutexLock lock(pool.mutex_);
  // Each has a cache, which a server would otherwise keep for its busiest moment ever.
  constexpr std::size_t kMostIdle = 4;
  if (pool.idle_.size() < kMostIdle) pool.idle_.push_back(std::move(db));
}

std::unique_ptr<Database> ReaderPool::take() {
  {
    const MutexLock lock(mutex_);
    // An open connection would go on reading a file that was deleted or replaced, or miss a new
    // log.
    std::erase_if(idle_, [](const std::unique_ptr<Database>& db) { return db->isOutdated(); });
    if (!idle_.empty()) {
      std::unique_ptr<Database> db = std::move(idle_.back());
      idle_.pop_back();
      return db;
    }
  }
  return openForReading(path_);
}

}  // namespace tidemark
