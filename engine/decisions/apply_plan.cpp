#include "engine/decisions/plan.h"
#include "engine/store/audit_table.h"

namespace tidemark {
namespace {

AuditId auditPlan(Database& db, const Engine& engine, const Request& request, const Plan& plan) {
  std::vector<EntryId> changed;
  changed.reserve(plan.steps.size());
  for (const EntryChange& step : plan.steps) changed.push_back(step.id);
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
                  Plan plan, std::int64_t pipelineVersion) {
  const AuditId audit = auditPlan(db, engine, request, plan);
  if (!plan.staged) plan.staged.emplace(ledger.stageEntries(plan.steps, plan.readings));
  ledger.acceptEntries(
      *plan.staged, plan.steps, audit,
      request.rereadings.empty() ? ReadUnder() : ReadUnder{pipelineVersion, request.amended});
  for (const auto& [window, ids] : plan.claimedIds) engine.remember(ids, window);
  engine.keep(plan.currencies);
  if (request.action == Action::Exclude) insertExclusions(db, audit, request.exclusion.records);
  for (const CountedUpdate& update : plan.counted) engine.apply(update);
  engine.apply(plan.changes, audit);
  for (const auto& [reason, end] : plan.groups) ledger.groups().markChanged(reason, end);
  engine.entriesDecided(plan.moreApplied);
  return audit;
}

}  // namespace tidemark
