#pragma once

#include "engine/domain/decision.h"
#include "engine/store/sqlite/database.h"

namespace tidemark {

// In one transaction, so that any failure leaves a whole store of format 1. Revisions and entries
// get their compact rows; the journal, the ids, the payloads and the audit log stay as they are.
void migrateToFormat2(Database& db, const Progress& progress);

}  // namespace tidemark
