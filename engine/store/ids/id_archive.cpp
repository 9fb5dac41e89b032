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

std::string_view takeIds(const Database& db, Statement& row) {
  return checked(db, row.take<std::string_view>(), "some ids");
}

}  // namespace

void IdArchive::archive(Time windowEnd, std::span<const HashedId> logged) {
  std::vector ids(logged.begin(), logged.end());
  sortByLead(ids);
  db_.run("DELETE FROM id_log WHERE window_end = ?", windowEnd);
  db_.run("INSERT INTO id_prefixes VALUES (NULL, ?, ?)", windowEnd,
          Blob{withChecksum(packPrefixes(ids))});
  const std::ptrdiff_t added = std::ssize(ids);
  for (Statement row = db_.query(
           "SELECT ids FROM id_buckets WHERE window_end = ? ORDER BY last_prefix", windowEnd);
       row.next();) {
    appendBucket(takeIds(db_, row), ids);
  }
  written_ += ids.size();
  std::ranges::inplace_merge(ids, ids.begin() + added, {}, leadOf);
  db_.run("DELETE FROM id_buckets WHERE window_end = ?", windowEnd);
  makeBuckets(ids, [&](std::uint32_t lastLead, std::string bucket) {
    db_.run("INSERT OR FAIL INTO id_buckets VALUES (NULL, ?, ?, ?)", windowEnd, lastLead,
            Blob{withChecksum(std::move(bucket))});
  });
}

void IdArchive::deleteUpTo(Time frontier) {
  db_.run("DELETE FROM id_buckets WHERE window_end <= ?", frontier);
  db_.run("DELETE FROM id_log WHERE window_end <= ?", frontier);
  std::erase_if(withUnsaved_, [&](Time end) { return end <= frontier; });
  while (!late().empty() && late().begin()->first <= frontier) {
    lateCount_ -= late().extract(late().begin()).mapped().all().size();
  }
}

void IdArchive::addLate(Time windowEnd, const HashedId& id) {
  late()[windowEnd].add(id);
  withUnsaved_.insert(windowEnd);
  ++lateCount_;
}

std::optional<HashedId> IdArchive::findClosed(Time windowEnd, const HashedId& id) {
  if (const auto ids = late().find(windowEnd); ids != late().end()) {
    if (const HashedId* found = ids->second.find(id)) return *found;
  }
  Statement row = db_.query(
      "SELECT ids FROM id_buckets WHERE window_end = ? AND last_prefix >= ? ORDER BY last_prefix",
      windowEnd, leadOf(id));
  return row.next() ? findInBucket(takeIds(db_, row), id) : std::nullopt;
}

void IdArchive::readPrefixes(Time after, Time upTo, const PrefixVisitor& take) {
  std::vector<IdPrefix> prefixes;
  Statement row = db_.query(
      "SELECT window_end, prefixes FROM id_prefixes WHERE window_end > ? AND window_end <= ?",
      after, upTo);
  while (row.next()) {
    const auto windowEnd = row.take<Time>();
    unpackPrefixes(takeIds(db_, row), prefixes);
    take(windowEnd, prefixes);
  }
  for (auto window = late().upper_bound(after); window != late().end() && window->first <= upTo;
       ++window) {
    prefixes.clear();
    for (const HashedId& id : window->second.all()) prefixes.push_back(prefixOf(id));
    take(window->first, prefixes);
  }
}

void IdArchive::flush(Time forgotten) {
  // What one decision has added is merged over several commits, so that none of them takes long.
  const std::size_t before = written_;
  while (lateCount_ > (written_ - before < mostLateIds_ / 2 ? mostLateIds_ : 3 * mostLateIds_))
    mergeLargest();
  for (const Time end : std::exchange(withUnsaved_, {})) log(end, late()[end].takeUnsaved(), true);
  db_.run("DELETE FROM id_prefixes WHERE window_end <= ?", forgotten);
}

std::int64_t IdArchive::countChecked(Time forgotten) {
  std::int64_t count = 0;
  std::int64_t withoutPrefix = 0;
  const auto add = [&](Time windowEnd, std::span<const HashedId> ids) {
    count += std::ssize(ids);
    if (windowEnd > forgotten) withoutPrefix += std::ssize(ids);
  };
  readLog(false,
          [&](Time /*windowEnd*/, std::span<const HashedId> ids) { count += std::ssize(ids); });
  readLog(true, add);
  std::vector<HashedId> ids;
  for (Statement row = db_.query("SELECT window_end, ids FROM id_buckets"); row.next();
       ids.clear()) {
    const auto windowEnd = row.take<Time>();
    appendBucket(takeIds(db_, row), ids);
    add(windowEnd, ids);
  }
  readPrefixes(forgotten, kDistantFuture, [&](Time /*windowEnd*/, std::span<const IdPrefix> some) {
    withoutPrefix -= std::ssize(some);
  });
  if (withoutPrefix != 0) db_.failDamaged("the index of its ids differs from the ids");
  return count;
}

void IdArchive::log(Time windowEnd, std::span<const HashedId> ids, bool closed) {
  db_.run("INSERT OR FAIL INTO id_log VALUES (NULL, ?, ?, ?)", windowEnd, closed,
          Blob{blobOfIds(ids)});
}

void IdArchive::readLog(bool closed, const IdVisitor& take) {
  std::vector<HashedId> ids;
  for (Statement row = db_.query("SELECT window_end, ids FROM id_log WHERE closed = ?", closed);
       row.next(); ids.clear()) {
    const auto windowEnd = row.take<Time>();
    appendRawItems(takeIds(db_, row), ids);
    take(windowEnd, ids);
  }
}

std::map<Time, IdTable>& IdArchive::late() {
  if (!late_) {
    late_.emplace();
    readLog(true, [this](Time windowEnd, std::span<const HashedId> ids) {
      IdTable& table = (*late_)[windowEnd];
      for (const HashedId& id : ids) table.add(id);
      std::ignore = table.takeUnsaved();
      lateCount_ += ids.size();
    });
  }
  return *late_;
}

// A merge rewrites all of a window's buckets, so the window with the most late ids pays best.
void IdArchive::mergeLargest() {
  const auto merged = late().extract(std::ranges::max_element(
      late(), {}, [](const auto& ids) { return ids.second.all().size(); }));
  lateCount_ -= merged.mapped().all().size();
  withUnsaved_.erase(merged.key());
  archive(merged.key(), merged.mapped().all());
}

}  // namespace tidemark
