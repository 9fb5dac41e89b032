#include "engine/store/shelf_tables.h"

#include <cstring>

#include "engine/store/blobs.h"

namespace tidemark {
namespace {

static_assert(sizeof(Sighting) == 24, "sightings are stored as they lie in memory");

void appendSightings(Database& db, Statement rows, std::vector<Sighting>& into) {
  while (rows.next()) {
    const std::string_view bytes =
        checked(db, rows.take<std::string_view>(), "the values of a distinct count");
    const std::size_t count = bytes.size() / sizeof(Sighting);
    if (count == 0) continue;
    into.resize(into.size() + count);
    std::memcpy(&into[into.size() - count], bytes.data(), count * sizeof(Sighting));
  }
}

}  // namespace

void insertSightings(Database& db, Time shelf, const Key& key,
                     std::span<const Sighting> sightings) {
  std::string bytes(reinterpret_cast<const char*>(sightings.data()), sightings.size_bytes());
  db.run("INSERT INTO sightings VALUES (NULL, ?, ?, ?)", shelf, key,
         Blob{withChecksum(std::move(bytes))});
}

std::vector<Sighting> sightingsOn(Database& db, Time shelf, const Key& key) {
  std::vector<Sighting> found;
  appendSightings(
      db, db.query("SELECT sightings FROM sightings WHERE shelf = ? AND key = ?", shelf, key),
      found);
  return found;
}

void checkSightings(Database& db) {
  for (Statement row = db.query("SELECT sightings FROM sightings"); row.next();) {
    std::ignore = checked(db, row.take<std::string_view>(), "the values of a distinct count");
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
