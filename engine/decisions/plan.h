#pragma once

#include <vector>

#include "engine/decisions/request.h"
#include "engine/store/store_ledger.h"
#include "engine/windowing/engine.h"

namespace tidemark {

// An id that becomes known, and the window that it is filed under.
struct ClaimedId {
  HashedId id;
  Window window;
};

struct Plan {
  Effect effect;
  std::vector<EntryChange> steps;  // by id
  std::vector<ClaimedId> claims;
  std::vector<ResultChange> changes;         // by window and key
  std::set<std::pair<Reason, Time>> groups;  // whose pending entries change, by their windows' ends
  KeptCurrencies currencies;                 // with those of the entries that it admits
  std::uint64_t digest = 0;
};

// Changes nothing. Throws Refusal if the request cannot be met as a whole.
[[nodiscard]] Plan planRequest(Database& db, Engine& engine, const Request& request,
                               const Progress& progress = {});

// Inside the writer's transaction, with nothing having happened since the plan was made.
// `pipelineVersion` is the one that entries were read again under.
AuditId applyPlan(Database& db, StoreLedger& ledger, Engine& engine, const Request& request,
                  const Plan& plan, std::int64_t pipelineVersion);

}  // namespace tidemark
