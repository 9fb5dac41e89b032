#pragma once

#include "engine/api/events.h"
#include "engine/domain/decision.h"
#include "engine/store/quarantine/entry_row.h"
#include "engine/store/sqlite/database.h"

namespace tidemark {

// A negative limit is none.
EventSearch visitEvents(Database& db, EventFilter filter, std::int64_t limit,
                        const Visitor<CountedEvent>& visit, const Progress& progress);

// The entries among the events that match, by id.
void visitEntriesAmong(Database& db, const EventFilter& filter, const Visitor<EntryRow>& visit);

}  // namespace tidemark
