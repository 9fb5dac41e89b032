#pragma once

#include <vector>

#include "engine/decisions/request.h"
#include "engine/store/store_ledger.h"
#include "engine/windowing/engine.h"

namespace tidemark {

// What becomes of one entry.
struct EntryStep {
  EntryId id = 0;
  EntryStatus status = EntryStatus::Pending;
  // The entry's new row, if more than its status changes.
  std::unique_ptr<EntryRow> row;
  bool claimsId = false;      // its id becomes known in its window
  std::string detail;         // if its reason changes
  bool keepsReading = false;  // it stays as it was first read, though it was read again
};

struct Plan {
  Effect effect;
  std::vector<EntryStep> steps;
  std::vector<ResultChange> changes;                          // by window and key
  std::set<std::pair<Reason, std::optional<Window>>> groups;  // whose pending entries change
  KeptCurrencies currencies;  // with those of the entries that it admits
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
