#pragma once

#include "engine/model/decision.h"
#include "engine/model/pipeline.h"
#include "engine/store/database.h"

namespace tidemark {

// Reads the latest counted records again under `wanted`. A change that mends one producer's records
// can break another's, and those that are yet to come will look like these.
[[nodiscard]] SideEffects findSideEffects(Database& db, const Pipeline& wanted);

}  // namespace tidemark
