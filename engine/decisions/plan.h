#pragma once

#include <vector>

#include "engine/decisions/request.h"
#include "engine/store/store_ledger.h"
#include "engine/windowing/engine.h"

namespace tidemark {

struct Plan {
  Effect effect;
  std::vector<EntryChange> steps;                      // by id
  PackedList<NewReading> readings;                     // of the steps that have one
  std::optional<StagedEntries> staged;                 // if that was done beside ingestion
  std::map<Window, std::vector<HashedId>> claimedIds;  // which become known in those windows
  std::vector<ResultChange> changes;                   // by window and key
  std::set<std::pair<Reason, Time>> groups;  // whose pending entries change, by their windows' ends
  std::vector<CountedUpdate> counted;
  std::int64_t moreApplied = 0;  // entries
  KeptCurrencies currencies;     // with those of the entries that it admits
  // On Flink, the ids that it takes to be new. It cannot be applied until the job has said so.
  std::vector<IdCheck> checks;
  std::uint64_t digest = 0;
};

// Changes nothing. Throws Refusal if the request cannot be met as a whole.
[[nodiscard]] Plan planRequest(Database& db, Engine& engine, const Request& request,
                               const Progress& progress = {});

// The same on the writer, for many entries. It calls `pause` every few
// milliseconds, which may ingest and commit, and `commit` before it looks at the results. It gives
// nothing if what came meanwhile would change what becomes of an entry.
[[nodiscard]] std::optional<Plan> planBesideIngestion(Database& db, StoreLedger& ledger,
                                                      Engine& engine, const Request& request,
                                                      const std::function<void()>& pause,
                                                      const std::function<void()>& commit);

// Inside the writer's transaction, with nothing having happened since the plan was made.
// `pipelineVersion` is the one that entries were read again under.
AuditId applyPlan(Database& db, StoreLedger& ledger, Engine& engine, const Request& request,
                  Plan plan, std::int64_t pipelineVersion);

}  // namespace tidemark
