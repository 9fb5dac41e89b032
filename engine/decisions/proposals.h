#pragma once

#include <string>
#include <vector>

#include "engine/domain/query.h"
#include "engine/store/sqlite/database.h"

// Proposals are not stored: they are the pending entries past the cutoff, grouped by window and
// key.

namespace tidemark {

[[nodiscard]] std::int64_t countProposals(Database& db);
// By window, then key.
void visitProposals(Database& db, Page page, const Visitor<Proposal>& visit);

// The entries behind these proposals. Throws, saying what became of it, if an id is stale.
[[nodiscard]] std::vector<EntryId> entriesOfProposals(Database& db,
                                                      const std::vector<std::string>& ids);

}  // namespace tidemark
