#pragma once

#include "engine/api/events.h"
#include "engine/domain/decision.h"
#include "engine/store/sqlite/database.h"

// Counts entries, or events, by the value of any field of their payloads.

namespace tidemark {

[[nodiscard]] Breakdown breakDown(Database& db, const EntryFilter& filter,
                                  const BreakdownRequest& request, const Progress& progress);
[[nodiscard]] Breakdown breakDown(Database& db, EventFilter filter, const BreakdownRequest& request,
                                  const Progress& progress);

}  // namespace tidemark
