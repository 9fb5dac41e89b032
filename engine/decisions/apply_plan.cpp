#include "engine/decisions/plan.h"
#include "engine/store/audit_table.h"

namespace tidemark {
namespace {

AuditId auditPlan(Database& db, const Engine& engine, const Request& request, const Plan& plan) {
  std::vector<EntryId> changed;
  changed.reserve(plan.steps.size());
  for (const EntryStep& step : plan.steps) changed.push_back(step.id);
  AuditLinks links{
      .firstRevision = engine.lastRevision() + 1, .undoes = request.undoes, .request = request.id};
  for (const ResultChange& change : plan.changes) {
    if (change.open) links.openChanges.push_back(change);
  }
  return appendAudit(db,
                     {.clock = engine.clock(),
                      .by = request.by,
                      .action = request.action,
                      .why = request.why,
                      .note = request.note,
                      .entries = describeIdRanges(std::move(changed)),
                      .effect = plan.effect},
                     links);
}

}  // namespace

AuditId applyPlan(Database& db, StoreLedger& ledger, Engine& engine, const Request& request,
                  const Plan& plan, std::int64_t pipelineVersion) {
  const AuditId audit = auditPlan(db, engine, request, plan);
  const RevisionId lastRevision = engine.lastRevision();
  for (const EntryStep& step : plan.steps) {
    if (step.row) updateEntry(db, *step.row);
    setEntryStatus(db, step.id, step.status, audit, lastRevision);
    ledger.markChanged(step.id);
    if (!step.detail.empty()) setEntryDetail(db, step.id, step.detail);
    if (!request.rereadings.empty() && !step.keepsReading)
      setEntryReading(db, step.id, pipelineVersion, request.amended);
    if (step.claimsId && step.row->eventId) {
      engine.remember(*step.row->hashedId(), *step.row->window);
    }
  }
  engine.keep(plan.currencies);
  engine.apply(plan.changes, audit);
  for (const auto& [reason, window] : plan.groups) ledger.groups().markChanged(reason, window);
  const std::int64_t takenBack = request.undoes ? plan.effect.rejected.count : 0;
  engine.entriesDecided(plan.effect.applied.count - takenBack);
  return audit;
}

}  // namespace tidemark
