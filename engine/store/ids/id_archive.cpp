#include "engine/store/ids/id_archive.h"

#include <algorithm>

#include "engine/store/blobs.h"
#include "engine/store/ids/id_buckets.h"

namespace tidemark {
namespace {

static_assert(sizeof(HashedId) == 16, "ids are stored as they lie in memory");

std::string blobOfIds(std::span<const HashedId> ids) {
  std::string bytes;
  bytes.reserve(ids.size_bytes() + sizeof(std::uint64_t));
  bytes.append(rawBytesOf(ids));
  return withChecksum(std::move(bytes));
}

}  // namespace

void IdArchive::logOpen(Window window, std::span<const HashedId> ids) {
  log(window, ids, false);
}

void IdArchive::readOpen(const IdsVisitor& take) {
  readLog(false, take);
}

void IdArchive::archive(Window window, std::span<const HashedId> ids) {
  db_.run("DELETE FROM id_log WHERE window_end = ?", window.to);
  makeBuckets(ids, [&](std::uint32_t lastPrefix, std::string bucket) {
    db_.run("INSERT INTO id_buckets VALUES (NULL, ?, ?, ?)", window.to, lastPrefix,
            Blob{withChecksum(std::move(bucket))});
  });
}

void IdArchive::forgetUpTo(Time frontier) {
  db_.run("DELETE FROM id_buckets WHERE window_end <= ?", frontier);
  db_.run("DELETE FROM id_log WHERE window_end <= ?", frontier);
  std::erase_if(withUnsaved_, [&](Window window) { return window.to <= frontier; });
  while (!late().empty() && late().begin()->first.to <= frontier) {
    lateCount_ -= late().extract(late().begin()).mapped().all.size();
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
  return findInBucket(checked(db_, row.take<std::string_view>(), "some ids"), id);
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
  for (const bool closed : {false, true}) {
    readLog(closed,
            [&](Window /*window*/, std::span<const HashedId> ids) { count += std::ssize(ids); });
  }
  std::vector<HashedId> ids;
  for (Statement row = db_.query("SELECT ids FROM id_buckets"); row.next(); ids.clear()) {
    appendBucket(checked(db_, row.take<std::string_view>(), "some ids"), ids);
    count += std::ssize(ids);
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
    appendRawItems(checked(db_, row.take<std::string_view>(), "some ids"), ids);
    take(window, ids);
  }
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
    appendBucket(checked(db_, row.take<std::string_view>(), "some ids"), ids);
  }
  db_.run("DELETE FROM id_buckets WHERE window_end = ?", window.to);
  archive(window, ids);
}

}  // namespace tidemark
