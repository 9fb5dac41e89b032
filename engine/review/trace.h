#pragma once

#include <vector>

#include "engine/model/explanation.h"
#include "engine/store/database.h"

namespace tidemark {

// Every record that carried the id, or was amended to, in the order read.
[[nodiscard]] std::vector<TracedCopy> traceEvent(Database& db, const std::string& eventId);

}  // namespace tidemark
