#pragma once

#include <string>

#include "engine/config/pipeline.h"
#include "engine/store/sqlite/database.h"

namespace tidemark {

// Sentences on what the store's results go through at once if `wanted` becomes its pipeline: those
// that close, that settle, and that lose their raw records. Empty if no span gets shorter for any.
[[nodiscard]] std::string describeShortening(Database& db, const Pipeline& wanted);

}  // namespace tidemark
