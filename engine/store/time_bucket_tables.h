#pragma once

#include <absl/container/flat_hash_set.h>

#include <span>
#include <vector>

#include "engine/domain/ledger.h"
#include "engine/store/sqlite/database.h"

// What an entry needs to join a closed window exactly: the values that its distinct count holds,
// and the sessions of counted records. Ledger explains the time buckets.

namespace tidemark {

void insertDistinctValues(Database& db, DistinctId id, Time bucket, const Key& key,
                          std::span<const DistinctValue> occurrences);
[[nodiscard]] std::vector<DistinctValue> distinctValuesIn(Database& db, DistinctId id, Time bucket,
                                                          const Key& key);
void deleteDistinctValuesExcept(Database& db, Time bucket, const absl::flat_hash_set<Key>& kept);
// Throws if a checksum is wrong.
void checkDistinctValues(Database& db);

void insertSession(Database& db, Time bucket, const Key& key, const CountedSession& session);
[[nodiscard]] std::vector<CountedSession> sessionsOn(Database& db, Time bucket, const Key& key);

void deleteDistinctValues(Database& db, DistinctId id, Time bucket, const Key& key);
void deleteSession(Database& db, Time bucket, const Key& key, Time start);

}  // namespace tidemark
