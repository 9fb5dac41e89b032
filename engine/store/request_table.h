#pragma once

#include <vector>

#include "engine/domain/decision.h"
#include "engine/store/sqlite/database.h"

// Decisions that wait for a second person. The store does not know which are stale: it has them as
// open.

namespace tidemark {

struct RequestAnswer {
  AuditId request = 0;
  std::string by;
  std::string why;

  static auto packed(auto& self) { return std::tie(self.request, self.by, self.why); }
};

// `id` is the line of the audit log that asks.
void insertRequest(Database& db, AuditId id, const Decision& decision);
void answerRequest(Database& db, const RequestAnswer& answer, RequestStatus status,
                   AuditId receipt);

[[nodiscard]] std::vector<ApprovalRequest> storedRequests(Database& db);
[[nodiscard]] std::int64_t countUnansweredRequests(Database& db);
// Throws NotFound, or Refusal if it has been answered.
[[nodiscard]] Decision decisionOfOpenRequest(Database& db, AuditId id);

}  // namespace tidemark
