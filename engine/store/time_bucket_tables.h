#pragma once

#include <span>
#include <vector>

#include "engine/domain/ledger.h"
#include "engine/store/sqlite/database.h"

// What an entry needs to join a closed window exactly: the values that its distinct count holds,
// and the sessions of counted records. Ledger explains the shelves.

namespace tidemark {

void insertSightings(Database& db, Time shelf, const Key& key, std::span<const Sighting> sightings);
[[nodiscard]] std::vector<Sighting> sightingsOn(Database& db, Time shelf, const Key& key);
// Throws if a checksum is wrong.
void checkSightings(Database& db);

void insertSession(Database& db, Time shelf, const Key& key, const CountedSession& session);
[[nodiscard]] std::vector<CountedSession> sessionsOn(Database& db, Time shelf, const Key& key);

}  // namespace tidemark
