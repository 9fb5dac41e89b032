#pragma once

#include "engine/decisions/plan.h"
#include "engine/store/job_tables.h"

// On Flink only the job knows the ids. A decision that needs the duplicate check is therefore made
// in two steps, with a line of the audit log for each: it is stored and its ids are sent, and once
// every one is answered it is planned again and applied.

namespace tidemark {

[[nodiscard]] IdCheck idCheckOf(Database& db, const Request& request, const NewReading& reading,
                                const HashedId& id);

// The first step, inside the writer's transaction. `pipelineVersion` is the one that entries were
// read again under.
AuditId sendToJob(Database& db, const Engine& engine, Request request, const Plan& plan,
                  std::int64_t pipelineVersion);

// For the second step. It skips the entries that were decided in between.
[[nodiscard]] Request requestOf(AnsweredRequest answered);

}  // namespace tidemark
