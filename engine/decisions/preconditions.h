#pragma once

#include "engine/decisions/request.h"
#include "engine/windowing/engine.h"

// Each of these throws Refusal.

namespace tidemark {

// That the store is still as the request took it to be, and that what it undoes can be undone.
void checkPreconditions(Database& db, const Request& request);

// That an event's window still has the values of its distinct counts. `entry` is 0 for a record.
void requireDistinctValues(Engine& engine, const Key& key, Time eventTime, EntryId entry);

}  // namespace tidemark
