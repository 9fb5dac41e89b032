#pragma once

#include "engine/api/explanation.h"
#include "engine/store/sqlite/database.h"

namespace tidemark {

// Checks the file, the journal, the fates, the revisions, and each result against its raw records.
// Damage is a finding, not an exception.
[[nodiscard]] Verification verifyStore(Database& db, const Progress& progress);

}  // namespace tidemark
