#include "engine/store/time_bucket_tables.h"

#include "engine/store/blobs.h"

namespace tidemark {
namespace {

static_assert(sizeof(DistinctValue) == 24, "values are stored as they lie in memory");

std::string_view takeOccurrences(const Database& db, Statement& row) {
  return checked(db, row.take<std::string_view>(), "the values of a distinct count");
}

}  // namespace

void insertDistinctValues(Database& db, Time bucket, const Key& key,
                          std::span<const DistinctValue> occurrences) {
  db.run("INSERT INTO sightings VALUES (NULL, ?, ?, ?)", bucket, key,
         Blob{withChecksum(std::string(rawBytesOf(occurrences)))});
}

std::vector<DistinctValue> distinctValuesIn(Database& db, Time bucket, const Key& key) {
  std::vector<DistinctValue> found;
  Statement row =
      db.query("SELECT sightings FROM sightings WHERE shelf = ? AND key = ?", bucket, key);
  while (row.next()) appendRawItems(takeOccurrences(db, row), found);
  return found;
}

void checkDistinctValues(Database& db) {
  for (Statement row = db.query("SELECT sightings FROM sightings"); row.next();) {
    std::ignore = takeOccurrences(db, row);
  }
}

void insertSession(Database& db, Time bucket, const Key& key, const CountedSession& session) {
  db.run("INSERT INTO counted_sessions VALUES (?, ?, ?, ?, ?, ?)", bucket, key, session.window.from,
         session.window.to, session.totals.count, session.totals.sum);
}

std::vector<CountedSession> sessionsOn(Database& db, Time bucket, const Key& key) {
  std::vector<CountedSession> found;
  Statement row = db.query(
      "SELECT window_start, window_end, count, sum FROM counted_sessions "
      "WHERE shelf = ? AND key = ?",
      bucket, key);
  while (row.next()) {
    CountedSession& session = found.emplace_back();
    row.read(session.window.from, session.window.to, session.totals.count, session.totals.sum);
  }
  return found;
}

}  // namespace tidemark
