#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <span>
#include <string>
#include <vector>

#include "engine/domain/job_messages.h"
#include "engine/domain/job_position.h"
#include "engine/domain/job_report.h"
#include "engine/domain/ledger.h"
#include "engine/store/sqlite/database.h"

// What a store keeps of its Flink job: how far it has followed it, and the decisions that wait for
// its duplicate check.

namespace tidemark {

[[nodiscard]] JobPosition storedJobPosition(Database& db);
void storeJobPosition(Database& db, const JobPosition& position);
[[nodiscard]] std::vector<JobShare> storedJobShares(Database& db);
void storeJobShares(Database& db, const std::vector<JobShare>& shares);

// `decision` is the line of the audit log that sent it, and `request` is packed.
void insertJobRequest(Database& db, AuditId decision, const std::string& id,
                      const std::string& request, std::span<const IdCheck> checks);
// An answer that has come before, or that nothing waits for, changes nothing.
void noteJobAnswer(Database& db, const JobAnswer& answer);

// A place among the checks, which are in the order of their decisions and entries.
struct CheckCursor {
  AuditId decision = 0;
  EntryId entry = 0;
};
// Some of those after `cursor`, which it moves past them.
[[nodiscard]] std::vector<IdCheck> unansweredChecks(Database& db, CheckCursor& cursor);
[[nodiscard]] absl::flat_hash_set<EntryId> entriesSentToJob(Database& db);
// Fills in `unanswered` and `askedAt`.
void reportUnansweredChecks(Database& db, JobReport& report);

struct AnsweredRequest {
  AuditId decision = 0;
  std::string request;
  absl::flat_hash_map<EntryId, IdAnswer> answers;
};
// The oldest that has all its answers, and has not been finished.
[[nodiscard]] std::optional<AnsweredRequest> nextAnsweredRequest(Database& db);
void finishJobRequest(Database& db, AuditId decision, AuditId outcome);
// The line that applied the answers to a decision, once there is one.
[[nodiscard]] std::optional<AuditId> outcomeOfJobRequest(Database& db, AuditId decision);

}  // namespace tidemark
