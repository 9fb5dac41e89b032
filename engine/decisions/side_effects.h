#pragma once

#include "engine/config/pipeline.h"
#include "engine/domain/decision.h"
#include "engine/store/sqlite/database.h"

namespace tidemark {

// Reads the latest counted records again under `wanted`. A change that mends one producer's records
// can break another's, and those that are yet to come will look like these.
[[nodiscard]] SideEffects findSideEffects(Database& db, const Pipeline& wanted);

}  // namespace tidemark
