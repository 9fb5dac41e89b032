#pragma once

#include "engine/api/explanation.h"
#include "engine/explain/topic_count.h"
#include "engine/store/sqlite/database.h"

namespace tidemark {

[[nodiscard]] Reconciliation reconcileStore(Database& db, const ReconcileRequest& request,
                                            const Progress& progress, const ReadTopic& topic = {});

}  // namespace tidemark
