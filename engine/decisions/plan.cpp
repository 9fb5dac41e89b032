#include "engine/decisions/plan.h"

#include <algorithm>

#include "engine/base/hash.h"
#include "engine/base/packing.h"
#include "engine/decisions/entry_planner.h"
#include "engine/decisions/preconditions.h"
#include "engine/explain/stage_progress.h"
#include "engine/store/audit_table.h"
#include "engine/store/results/revision_table.h"

namespace tidemark {
namespace {

class Planner {
 public:
  Planner(Database& db, Engine& engine, const Request& request)
      : db_(db),
        engine_(engine),
        request_(request),
        edit_(engine.edit()),
        plan_{.currencies = engine.currencies()},
        restores_(request.undoes && auditById(db, *request.undoes).action == Action::Exclude),
        entries_(db, engine, request, restores_, *edit_, plan_) {}

  void planEntries(const Progress& progress) {
    entries_.planAll(progress);
    planRecords(progress);
  }

  void stage(StoreLedger& ledger, const std::function<void()>& pause) {
    plan_.staged.emplace(ledger.stageEntries(plan_.steps, plan_.readings, pause));
    plan_.readings = {};  // to free them takes time, which the last step does not have
  }

  // Records no longer change a closed window, so this part of planResults() can be done ahead.
  void planClosedResults(const std::function<void()>& pause) {
    if (!request_.repairs.empty()) return;
    followRecounts();
    plannedUpTo_ = engine_.frontiers().closed;
    plan_.changes = edit_->changes({.to = plannedUpTo_}, pause);
  }

  // Whether planEntries() would still come to the same, though the engine has gone on.
  [[nodiscard]] bool stillHolds() {
    // The schedule is the only other thing that decides entries meanwhile.
    const bool scheduleRan = lastAuditId(db_) != lastAudit_;
    if (edit_->isOvertaken() || (scheduleRan && engine_.pipeline().window.gap)) return false;
    if (scheduleRan) {
      plan_.changes.clear();
      plannedUpTo_ = kDistantPast;
    }
    std::set<Time> judgedEnds = entries_.judgedEnds();
    for (const auto& [reason, end] : plan_.groups) {
      if (reason == Reason::TooLate && scheduleRan) return false;
      judgedEnds.insert(end);
    }
    const auto hasPassed = [this](Time end) {
      const Stage now = engine_.stageOf({end, end});
      return now > Stage::Closed && now != frontiers_.stageOf({end, end});
    };
    if (std::ranges::any_of(judgedEnds, hasPassed) || pack(engine_.currencies()) != currencies_)
      return false;
    constexpr std::size_t kLookAhead = 8;
    for (const auto& [window, ids] : plan_.claimedIds) {
      for (std::size_t at = 0; at < ids.size(); ++at) {
        if (at + kLookAhead < ids.size()) engine_.prefetch(ids[at + kLookAhead]);
        if (engine_.firstCopyOf(ids[at], window) && entries_.tookForNew(ids[at])) return false;
      }
    }
    return true;
  }

  Plan planResults() {
    for (const Repair& repair : request_.repairs) planRepair(repair);
    followRecounts();
    finish();
    if (request_.expectedDigest && request_.expectedDigest != plan_.digest) {
      const std::optional<AuditId> conflicting = entries_.conflicting();
      throw Refusal("{} Nothing was changed. Preview it again.",
                    conflicting ? "Some of the previewed entries have been decided since. " +
                                      describeConflictingDecision(auditById(db_, *conflicting))
                                : "This would no longer do what the preview showed.");
    }
    return std::move(plan_);
  }

 private:
  void planRecords(const Progress& progress) {
    const Exclusion& exclusion = request_.exclusion;
    const Units units(engine_.pipeline());
    const bool hasAmounts = engine_.pipeline().hasAmounts();
    StageProgress planning(progress, "Working out the effect", std::ssize(exclusion.records));
    for (std::int64_t done = 0; const ExcludedRecord& record : exclusion.records) {
      planning.step(done++);
      const HeldEvent& event = record.event;
      if (restores_) requireDistinctValues(engine_, event.key, event.time, 0);
      restores_ ? edit_->restore(event) : edit_->exclude(event);
      (restores_ ? plan_.effect.restored : plan_.effect.excluded) +=
          {1, hasAmounts ? std::optional(event.amount) : std::nullopt, units, event.key};
    }
    if (exclusion.waiting > 0)
      plan_.effect.skipped.push_back({"waiting for its session to close", exclusion.waiting});
    for (const Recount& recount : exclusion.recounts) edit_->recount(recount);
  }

  // Open windows have gained records since the request was prepared. Sessions that it covers are
  // closed.
  void followRecounts() {
    if (engine_.pipeline().window.gap) return;
    for (const Recount& more : recountSince(db_, request_.exclusion, recountedUpTo_))
      edit_->recount(more);
  }

  // An exclusion may lift the cut that kept a closed session apart from an open one.
  void requireClosedSessions() {
    if (!engine_.pipeline().window.gap || (!restores_ && request_.action != Action::Exclude))
      return;
    for (const ResultChange& change : plan_.changes) {
      const auto& [window, key] = change.windowKey;
      if (change.open || !engine_.openStates().overlapping(key, window).empty()) {
        throw Refusal(
            "A session of {} would join one that is still open. Nothing was changed. Try again "
            "once that has closed.",
            describeKey(key));
      }
    }
  }

  void planRepair(const Repair& repair) {
    if (engine_.stageOf(repair.windowKey.window) != Stage::Closed) return;
    if (latestRevisionId(db_, repair.windowKey) != repair.base) {
      throw Refusal("A result changed while it was being rebuilt. Nothing was changed. Try again.");
    }
    edit_->repair(repair.windowKey, repair.rebuilt);
    ++plan_.effect.repairs;
  }

  void finish() {
    Packer seen;
    for (const EntryChange& step : plan_.steps) {
      seen.put(step.id);
      seen.put(step.status);
    }
    for (const ExcludedRecord& record : request_.exclusion.records) seen.put(record.number);
    plan_.counted = edit_->countedUpdates();
    const auto planned = std::ssize(plan_.changes);
    std::ranges::move(edit_->changes({.from = plannedUpTo_}), std::back_inserter(plan_.changes));
    std::ranges::inplace_merge(plan_.changes, plan_.changes.begin() + planned, {},
                               &ResultChange::windowKey);
    requireClosedSessions();
    for (const ResultChange& change : plan_.changes) {
      if (!change.open) ++plan_.effect.revisions;
      seen.put(change.windowKey);
      seen.put((change.after - change.before).withoutDistinct());
      // Past the cutoff a person signs for the value itself. Before it, values move on their own.
      if (change.kind == RevisionKind::Approved) seen.put(change.before);
    }
    seen.put(request_.newPipeline);
    plan_.digest = hash64(seen.take(), static_cast<std::uint64_t>(request_.action));
  }

  Database& db_;
  Engine& engine_;
  const Request& request_;
  std::unique_ptr<Edit> edit_;
  Plan plan_;
  bool restores_;  // it undoes an exclusion
  EntryPlanner entries_;
  BlockId recountedUpTo_ = request_.exclusion.recountedUpTo;
  Time plannedUpTo_ = kDistantPast;  // the plan has the changes to windows that end by then

  // As they were at the start.
  AuditId lastAudit_ = lastAuditId(db_);
  Frontiers frontiers_ = engine_.frontiers();
  std::string currencies_ = pack(engine_.currencies());
};

}  // namespace

Plan planRequest(Database& db, Engine& engine, const Request& request, const Progress& progress) {
  checkPreconditions(db, request);
  Planner planner(db, engine, request);
  planner.planEntries(progress);
  return planner.planResults();
}

std::optional<Plan> planBesideIngestion(Database& db, StoreLedger& ledger, Engine& engine,
                                        const Request& request, const std::function<void()>& pause,
                                        const std::function<void()>& commit) {
  checkPreconditions(db, request);
  Planner planner(db, engine, request);
  planner.planEntries([&](std::string_view /*stage*/, double /*done*/) { pause(); });
  planner.stage(ledger, pause);
  commit();
  planner.planClosedResults(pause);
  commit();
  return planner.stillHolds() ? std::optional(planner.planResults()) : std::nullopt;
}

}  // namespace tidemark
