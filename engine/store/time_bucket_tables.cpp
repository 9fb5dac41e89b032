#include "engine/store/time_bucket_tables.h"

#include "engine/base/packing.h"
#include "engine/store/blobs.h"

namespace tidemark {
namespace {

static_assert(sizeof(DistinctValue) == 24, "values are stored as they lie in memory");

// Those of a measure are filed under the key with the measure's index after it.
Key filingKey(DistinctId id, const Key& key) {
  return id == kDistinctField ? key : key + std::to_string(id);
}

std::string_view takeOccurrences(const Database& db, Statement& row) {
  return checked(db, row.take<std::string_view>(), "the values of a distinct count");
}

}  // namespace

void insertDistinctValues(Database& db, DistinctId id, Time bucket, const Key& key,
                          std::span<const DistinctValue> occurrences) {
  db.run("INSERT INTO sightings VALUES (NULL, ?, ?, ?)", bucket, filingKey(id, key),
         Blob{withChecksum(std::string(rawBytesOf(occurrences)))});
}

std::vector<DistinctValue> distinctValuesIn(Database& db, DistinctId id, Time bucket,
                                            const Key& key) {
  std::vector<DistinctValue> found;
  Statement row = db.query("SELECT sightings FROM sightings WHERE shelf = ? AND key = ?", bucket,
                           filingKey(id, key));
  while (row.next()) appendRawItems(takeOccurrences(db, row), found);
  return found;
}

void deleteDistinctValues(Database& db, DistinctId id, Time bucket, const Key& key) {
  db.run("DELETE FROM sightings WHERE shelf = ? AND key = ?", bucket, filingKey(id, key));
}

void deleteDistinctValuesExcept(Database& db, Time bucket, const absl::flat_hash_set<Key>& kept) {
  std::vector<std::int64_t> unwanted;
  for (Statement row =
           db.query("SELECT id, rtrim(key, '0123456789') FROM sightings WHERE shelf = ?", bucket);
       row.next();) {
    const auto id = row.take<std::int64_t>();
    if (!kept.contains(row.take<Key>())) unwanted.push_back(id);
  }
  for (const std::int64_t id : unwanted) db.run("DELETE FROM sightings WHERE id = ?", id);
}

void checkDistinctValues(Database& db) {
  for (Statement row = db.query("SELECT sightings FROM sightings"); row.next();) {
    std::ignore = takeOccurrences(db, row);
  }
}

void insertSession(Database& db, Time bucket, const Key& key, const CountedSession& session) {
  db.run("INSERT INTO counted_sessions VALUES (?, ?, ?, ?, ?, ?)", bucket, key, session.window.from,
         session.window.to, session.totals.count, session.totals.sum);
  if (session.totals.measures.empty()) return;
  db.run("INSERT INTO session_measures VALUES (?, ?, ?, ?)", bucket, key, session.window.from,
         Blob{pack(session.totals.measures)});
}

void deleteSession(Database& db, Time bucket, const Key& key, Time start) {
  for (const char* table : {"counted_sessions", "session_measures"}) {
    db.run(fmt::format("DELETE FROM {} WHERE shelf = ? AND key = ? AND window_start = ?", table),
           bucket, key, start);
  }
}

std::vector<CountedSession> sessionsOn(Database& db, Time bucket, const Key& key) {
  std::vector<CountedSession> found;
  Statement row = db.query(
      "SELECT window_start, window_end, count, sum, state FROM counted_sessions "
      "LEFT JOIN session_measures USING (shelf, key, window_start) "
      "WHERE shelf = ? AND key = ?",
      bucket, key);
  while (row.next()) {
    CountedSession& session = found.emplace_back();
    row.read(session.window.from, session.window.to, session.totals.count, session.totals.sum);
    session.totals.measures = unpackMeasures(row.take<std::string_view>());
  }
  return found;
}

}  // namespace tidemark
