#pragma once

#include <vector>

#include "engine/api/explanation.h"
#include "engine/store/sqlite/database.h"

namespace tidemark {

// Every record that carried the id, or was amended to, in the order read.
[[nodiscard]] std::vector<TracedCopy> traceEvent(Database& db, const std::string& eventId);

}  // namespace tidemark
