#include "engine/decisions/approval.h"

#include <algorithm>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/config/pipeline_file.h"
#include "engine/store/audit_table.h"

namespace tidemark {

Clearance clearanceOf(const Engine& engine, const Request& request, const Plan& plan,
                      const std::optional<Pipeline>& wanted) {
  const Pipeline& stored = engine.pipeline();
  if (request.answer) return {Role::Approver, "answer a request"};
  // The retraction of a session is past the cutoff too, whatever its kind says.
  const auto isSettled = [&](const ResultChange& change) {
    return change.kind == RevisionKind::Approved ||
           (!change.open && engine.stageOf(change.windowKey.window) >= Stage::PastCutoff);
  };
  if (std::ranges::any_of(plan.changes, isSettled))
    return {Role::Approver, "change a result past the cutoff", stored.needsSecondPerson};
  if (wanted && !changedSettings(stored, *wanted).empty())
    return {Role::Approver, "change settings", stored.isWeakenedBy(*wanted)};
  return {};
}

AuditId askForSecondPerson(Database& db, const Engine& engine, const Request& request,
                           const Plan& plan, const std::optional<Pipeline>& wanted) {
  std::string summary =
      request.undoes ? fmt::format("Decision {}. ", *request.undoes) : request.note + ' ';
  if (wanted)
    summary += fmt::format("Would change {}. ", describeChange(engine.pipeline(), *wanted));
  if (actsOnEvents(request.action)) summary += describeEffect(plan.effect, true);
  const AuditId id = appendAudit(
      db,
      {.clock = engine.clock(),
       .by = request.by,
       .action = Action::Request,
       .why = request.why,
       .note = fmt::format("Asked for {}. {}", nameOf(request.action), trimmed(summary))},
      {.request = request.id});
  Decision frozen = request.asked;
  frozen.expect = PreviewToken{request.lastEntry, request.lastAudit, plan.digest}.toString();
  insertRequest(db, id, frozen);
  return id;
}

Request prepareAnswer(Database& db, const Decision& answer, const Progress& progress) {
  Decision asked = decisionOfOpenRequest(db, answer.request);
  if (asked.by == answer.by) {
    throw Forbidden("{} made request {}, so another approver must answer it.", printable(asked.by),
                    answer.request);
  }
  asked.signedInAs = answer.signedInAs;
  Request request = answer.action == Action::ApproveRequest
                        ? prepareRequest(db, asked, progress)
                        : Request{.action = answer.action,
                                  .by = answer.by,
                                  .why = answer.why,
                                  .note = fmt::format("Declined request {} of {}.", answer.request,
                                                      printable(asked.by)),
                                  .signedInAs = answer.signedInAs};
  request.answer = {answer.request, answer.by, answer.why};
  return request;
}

bool isStale(Database& db, Engine& engine, AuditId request) try {
  std::ignore = planRequest(db, engine, prepareRequest(db, decisionOfOpenRequest(db, request), {}));
  return false;
} catch (const Refusal&) {
  return true;
} catch (const UsageError&) {  // its settings do not fit the pipeline any more
  return true;
}

}  // namespace tidemark
