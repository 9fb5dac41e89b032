#pragma once

#include "engine/api/roll_up.h"
#include "engine/store/sqlite/database.h"

namespace tidemark {

// Throws UsageError unless the windows are tumbling, and none lies in two periods.
[[nodiscard]] RollUps rollUp(Database& db, const RollUpRequest& request);

}  // namespace tidemark
