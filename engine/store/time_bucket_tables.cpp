#include "engine/store/time_bucket_tables.h"

#include "engine/store/blobs.h"

namespace tidemark {
namespace {

static_assert(sizeof(Sighting) == 24, "sightings are stored as they lie in memory");

std::string_view takeSightings(const Database& db, Statement& row) {
  return checked(db, row.take<std::string_view>(), "the values of a distinct count");
}

}  // namespace

void insertSightings(Database& db, Time shelf, const Key& key,
                     std::span<const Sighting> sightings) {
  db.run("INSERT INTO sightings VALUES (NULL, ?, ?, ?)", shelf, key,
         Blob{withChecksum(std::string(rawBytesOf(sightings)))});
}

std::vector<Sighting> sightingsOn(Database& db, Time shelf, const Key& key) {
  std::vector<Sighting> found;
  Statement row =
      db.query("SELECT sightings FROM sightings WHERE shelf = ? AND key = ?", shelf, key);
  while (row.next()) appendRawItems(takeSightings(db, row), found);
  return found;
}

void checkSightings(Database& db) {
  for (Statement row = db.query("SELECT sightings FROM sightings"); row.next();) {
    std::ignore = takeSightings(db, row);
  }
}

void insertSession(Database& db, Time shelf, const Key& key, const CountedSession& session) {
  db.run("INSERT INTO counted_sessions VALUES (?, ?, ?, ?, ?, ?)", shelf, key, session.window.from,
         session.window.to, session.totals.count, session.totals.sum);
}

std::vector<CountedSession> sessionsOn(Database& db, Time shelf, const Key& key) {
  std::vector<CountedSession> found;
  Statement row = db.query(
      "SELECT window_start, window_end, count, sum FROM counted_sessions "
      "WHERE shelf = ? AND key = ?",
      shelf, key);
  while (row.next()) {
    CountedSession& session = found.emplace_back();
    row.read(session.window.from, session.window.to, session.totals.count, session.totals.sum);
  }
  return found;
}

}  // namespace tidemark
