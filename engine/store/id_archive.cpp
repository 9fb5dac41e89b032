#include "engine/store/id_archive.h"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "engine/store/blobs.h"

namespace tidemark {
namespace {

static_assert(sizeof(HashedId) == 16, "ids are stored as they lie in memory");

constexpr std::size_t kIdsPerBucket = 120;

std::uint64_t prefixOf(const HashedId& id) {
  return id.high >> 32;
}

std::string blobOfIds(std::span<const HashedId> ids) {
  std::string bytes;
  bytes.reserve(ids.size_bytes() + sizeof(std::uint64_t));
  bytes.append(reinterpret_cast<const char*>(ids.data()), ids.size_bytes());
  return withChecksum(std::move(bytes));
}

}  // namespace

void IdArchive::logOpen(Window window, std::span<const HashedId> ids) {
  log(window, ids, false);
}

void IdArchive::readOpen(const IdsVisitor& take) {
  readLog(false, take);
}

// Hashes are even, so a counting sort into equal ranges of prefixes gives even buckets.
void IdArchive::seal(Window window, std::span<const HashedId> ids) {
  db_.run("DELETE FROM id_log WHERE window_end = ?", window.to);
  const std::uint64_t buckets = ids.size() / kIdsPerBucket + 1;
  const auto bucketOf = [&](const HashedId& id) { return (prefixOf(id) * buckets) >> 32; };
  std::vector<std::size_t> next(buckets + 1);
  for (const HashedId& id : ids) ++next[bucketOf(id) + 1];
  std::partial_sum(next.begin(), next.end(), next.begin());
  std::vector<HashedId> sorted(ids.size());
  for (const HashedId& id : ids) sorted[next[bucketOf(id)]++] = id;

  std::size_t begin = 0;
  for (std::uint64_t bucket = 0; bucket < buckets; begin = next[bucket++]) {
    const std::uint64_t lastPrefix = (((bucket + 1) << 32) - 1) / buckets;
    db_.run("INSERT INTO id_buckets VALUES (NULL, ?, ?, ?)", window.to, lastPrefix,
            Blob{blobOfIds(std::span(sorted).subspan(begin, next[bucket] - begin))});
  }
}

void IdArchive::addLate(Window window, const HashedId& id) {
  LateIds& ids = late()[window];
  if (ids.unsaved.empty()) withUnsaved_.push_back(window);
  ids.all.insert(id);
  ids.unsaved.push_back(id);
  ++lateCount_;
}

std::optional<HashedId> IdArchive::findClosed(Window window, const HashedId& id) {
  if (const auto ids = late().find(window); ids != late().end()) {
    if (const auto found = ids->second.all.find(id); found != ids->second.all.end()) return *found;
  }
  Statement row = db_.query(
      "SELECT ids FROM id_buckets WHERE window_end = ? AND last_prefix >= ? ORDER BY last_prefix",
      window.to, prefixOf(id));
  if (!row.next()) return std::nullopt;
  bucket_.clear();
  appendStored(row.take<std::string_view>(), bucket_);
  const auto found = std::ranges::find_if(bucket_, [&](auto& other) { return id.sameIdAs(other); });
  return found == bucket_.end() ? std::nullopt : std::optional(*found);
}

void IdArchive::flush() {
  for (const Window window : std::exchange(withUnsaved_, {})) {
    log(window, std::exchange(late()[window].unsaved, {}), true);
  }
  if (lateCount_ <= mostLateIds_) return;
  while (lateCount_ > mostLateIds_ * 3 / 4) mergeLargest();
}

std::int64_t IdArchive::countChecked() {
  std::int64_t count = 0;
  for (const char* sql : {"SELECT ids FROM id_log", "SELECT ids FROM id_buckets"}) {
    for (Statement row = db_.query(sql); row.next();) {
      bucket_.clear();
      appendStored(row.take<std::string_view>(), bucket_);
      count += std::ssize(bucket_);
    }
  }
  return count;
}

void IdArchive::log(Window window, std::span<const HashedId> ids, bool closed) {
  db_.run("INSERT INTO id_log VALUES (NULL, ?, ?, ?, ?)", window.from, window.to, closed,
          Blob{blobOfIds(ids)});
}

void IdArchive::readLog(bool closed, const IdsVisitor& take) {
  std::vector<HashedId> ids;
  Statement row =
      db_.query("SELECT window_start, window_end, ids FROM id_log WHERE closed = ?", closed);
  while (row.next()) {
    Window window;
    row.read(window.from, window.to);
    ids.clear();
    appendStored(row.take<std::string_view>(), ids);
    take(window, ids);
  }
}

void IdArchive::appendStored(std::string_view blob, std::vector<HashedId>& ids) const {
  const std::string_view bytes = checked(db_, blob, "some ids");
  const std::size_t count = bytes.size() / sizeof(HashedId);
  if (count == 0) return;
  ids.resize(ids.size() + count);
  std::memcpy(&ids[ids.size() - count], bytes.data(), count * sizeof(HashedId));
}

std::map<Window, IdArchive::LateIds>& IdArchive::late() {
  if (!late_) {
    late_.emplace();
    readLog(true, [this](Window window, std::span<const HashedId> ids) {
      (*late_)[window].all.insert(ids.begin(), ids.end());
      lateCount_ += ids.size();
    });
  }
  return *late_;
}

// A merge rewrites all of a window's buckets, so the window with the most late ids pays best.
void IdArchive::mergeLargest() {
  const auto merged = late().extract(
      std::ranges::max_element(late(), {}, [](const auto& ids) { return ids.second.all.size(); }));
  const Window window = merged.key();
  std::vector<HashedId> ids(merged.mapped().all.begin(), merged.mapped().all.end());
  lateCount_ -= ids.size();
  for (Statement row = db_.query("SELECT ids FROM id_buckets WHERE window_end = ?", window.to);
       row.next();) {
    appendStored(row.take<std::string_view>(), ids);
  }
  db_.run("DELETE FROM id_buckets WHERE window_end = ?", window.to);
  seal(window, ids);
}

}  // namespace tidemark
