#pragma once

#include "engine/model/explanation.h"
#include "engine/store/database.h"

namespace tidemark {

[[nodiscard]] Reconciliation reconcileStore(Database& db, const ReconcileRequest& request,
                                            const Progress& progress);

}  // namespace tidemark
