#include "engine/store/request_table.h"

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/store/blobs.h"

namespace tidemark {

void insertRequest(Database& db, AuditId id, const Decision& decision) {
  db.run("INSERT INTO requests VALUES (?, ?, ?, NULL, '', '')", id, Blob{packChecked(decision)},
         RequestStatus::Open);
}

void answerRequest(Database& db, const RequestAnswer& answer, RequestStatus status,
                   AuditId receipt) {
  db.run("UPDATE requests SET status = ?, answer = ?, answered_by = ?, answer_why = ? WHERE id = ?",
         status, receipt, asValidUtf8(answer.by), asValidUtf8(answer.why), answer.request);
}

std::vector<ApprovalRequest> storedRequests(Database& db) {
  std::vector<ApprovalRequest> requests;
  Statement row = db.query(
      "SELECT id, at, actor, why, note, status, answer, answered_by, answer_why "
      "FROM requests JOIN audit_log USING (id) ORDER BY id");
  while (row.next()) {
    ApprovalRequest& next = requests.emplace_back();
    row.read(next.id, next.at, next.by, next.why, next.summary, next.status, next.answer,
             next.answeredBy, next.answerWhy);
  }
  return requests;
}

std::int64_t countUnansweredRequests(Database& db) {
  return db.first<std::int64_t>("SELECT count(*) FROM requests WHERE answer IS NULL");
}

Decision decisionOfOpenRequest(Database& db, AuditId id) {
  Statement row = db.query("SELECT status, answered_by, decision FROM requests WHERE id = ?", id);
  if (!row.next()) throw NotFound("There is no request {}. `tidemark requests` lists them.", id);
  const auto status = row.take<RequestStatus>();
  const auto by = row.take<std::string>();
  if (status != RequestStatus::Open) {
    throw Refusal("{} has {} request {} already. Nothing was changed.", printable(by),
                  nameOf(status), id);
  }
  return unpackChecked<Decision>(db, row.take<std::string_view>(), "a request");
}

}  // namespace tidemark
