#include "engine/decisions/preconditions.h"

#include "engine/store/audit_table.h"
#include "engine/store/catalog.h"

namespace tidemark {

void checkPreconditions(Database& db, const Request& request) {
  if (!canBeAskedFor(request.action) ||
      (request.action == Action::PipelineChange && !request.newPipeline)) {
    throw Refusal(
        "The running engine does not know this decision. Use the same version of Tidemark.");
  }
  if (request.pipelineVersion != 0 && !request.idAnswers &&
      request.pipelineVersion != currentPipeline(db).version) {
    throw Refusal("The pipeline changed in the meantime. Nothing was changed. Try again.");
  }
  if (request.action == Action::Exclude && request.exclusion.after != lastChangeOfExclusions(db)) {
    throw Refusal("{} Nothing was changed. Try again.",
                  describeConflictingDecision(auditById(db, lastChangeOfExclusions(db))));
  }
  if (request.answer) std::ignore = decisionOfOpenRequest(db, request.answer->request);
  if (!request.undoes) return;
  const AuditId id = *request.undoes;
  if (id < 1 || id > lastAuditId(db)) {
    throw Refusal("There is no decision {}. `tidemark audit` lists them.", id);
  }
  const AuditRecord undone = auditById(db, id);
  if (undone.undoneBy) {
    throw Refusal("Decision {} has been undone already. {}", id,
                  describeConflictingDecision(auditById(db, *undone.undoneBy)));
  }
  if (undone.action == Action::SentToJob)
    throw Refusal("Decision {} waits for the job's answer. It can be undone after that.", id);
  if (undone.effect.restored.count > 0)
    throw Refusal("Decision {} undid an exclusion. To take those events out again, exclude them.",
                  id);
  if (!undone.canBeUndone()) {
    throw Refusal("Decision {} applied and rejected no entries, so there is nothing to undo.", id);
  }
}

void requireDistinctValues(Engine& engine, const Key& key, Time eventTime, EntryId entry) {
  if (!engine.pipeline().countsAnyDistinct() ||
      engine.stageOfEvent(key, eventTime) != Stage::Expired)
    return;
  throw Refusal(
      "The window of {} has expired, and the values of its distinct count are deleted, so the "
      "count could not be kept exact. Nothing was changed.",
      entry == 0 ? "an excluded event" : fmt::format("entry {}", entry));
}

}  // namespace tidemark
