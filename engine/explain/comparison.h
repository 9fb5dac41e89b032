#pragma once

#include "engine/api/comparison.h"
#include "engine/store/sqlite/database.h"

namespace tidemark {

[[nodiscard]] Comparison compareResults(Database& db, const CompareRequest& request,
                                        const Progress& progress);

}  // namespace tidemark
