#include "engine/decisions/plan.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <deque>

#include "engine/base/hash.h"
#include "engine/base/packing.h"
#include "engine/base/text.h"
#include "engine/decisions/job_requests.h"
#include "engine/explain/stage_progress.h"
#include "engine/store/audit_table.h"
#include "engine/store/catalog.h"
#include "engine/store/results/revision_table.h"
#include "engine/windowing/fate_rules.h"

namespace tidemark {
namespace {

void addToTally(std::vector<Tally>& tallies, const std::string& what) {
  auto found = std::ranges::find(tallies, what, &Tally::what);
  if (found == tallies.end()) found = tallies.insert(found, {what});
  ++found->entries;
}

// Why approving cannot apply an entry, for the reasons that it never can.
std::string whyNotApproved(Reason reason) {
  switch (reason) {
    case Reason::Invalid: return "invalid, and needs a retry or an amendment";
    case Reason::Conflict: return "in conflict with the first copy, and needs an amendment";
    case Reason::Expired: return "expired, and can only be rejected";
    default: return "past the cutoff, and needs its proposal approved";
  }
}

class Planner {
 public:
  Planner(Database& db, Engine& engine, const Request& request)
      : db_(db),
        engine_(engine),
        request_(request),
        rows_(db),
        rereadings_(request.rereadings),
        edit_(engine.edit()),
        units_(engine.pipeline()),
        plan_{.currencies = engine.currencies()},
        conflicting_(request.conflicting) {}

  void planEntries(const Progress& progress) {
    checkPreconditions();
    StageProgress planning(progress, "Working out the effect", std::ssize(request_.entries));
    plan_.steps.reserve(request_.entries.size());
    if (engine_.pipeline().window.gap) {
      planLatestFirst(planning);
    } else {
      for (std::size_t at = 0; at < request_.entries.size(); ++at) {
        planning.step(static_cast<std::int64_t>(at));
        planEntry(rowAt(at), nextRereading());
      }
    }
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
    for (const auto& [reason, end] : plan_.groups) {
      if (reason == Reason::TooLate && scheduleRan) return false;
      judgedEnds_.insert(end);
    }
    const auto hasPassed = [this](Time end) {
      const Stage now = engine_.stageOf({end, end});
      return now > Stage::Closed && now != frontiers_.stageOf({end, end});
    };
    if (std::ranges::any_of(judgedEnds_, hasPassed) || pack(engine_.currencies()) != currencies_)
      return false;
    constexpr std::size_t kLookAhead = 8;
    for (const auto& [window, ids] : plan_.claimedIds) {
      for (std::size_t at = 0; at < ids.size(); ++at) {
        if (at + kLookAhead < ids.size()) engine_.prefetch(ids[at + kLookAhead]);
        if (engine_.firstCopyOf(ids[at], window) && claimed_.contains(ids[at])) return false;
      }
    }
    return true;
  }

  Plan planResults() {
    for (const Repair& repair : request_.repairs) planRepair(repair);
    followRecounts();
    finish();
    if (request_.expectedDigest && request_.expectedDigest != plan_.digest) {
      throw Refusal("{} Nothing was changed. Preview it again.",
                    conflicting_ ? "Some of the previewed entries have been decided since. " +
                                       describeConflictingDecision(auditById(db_, *conflicting_))
                                 : "This would no longer do what the preview showed.");
    }
    return std::move(plan_);
  }

 private:
  void checkPreconditions() {
    if (!canBeAskedFor(request_.action) ||
        (request_.action == Action::PipelineChange && !request_.newPipeline)) {
      throw Refusal(
          "The running engine does not know this decision. Use the same version of Tidemark.");
    }
    if (request_.pipelineVersion != 0 && !request_.idAnswers &&
        request_.pipelineVersion != currentPipeline(db_).version) {
      throw Refusal("The pipeline changed in the meantime. Nothing was changed. Try again.");
    }
    if (request_.action == Action::Exclude &&
        request_.exclusion.after != lastChangeOfExclusions(db_)) {
      throw Refusal("{} Nothing was changed. Try again.",
                    describeConflictingDecision(auditById(db_, lastChangeOfExclusions(db_))));
    }
    if (request_.answer) std::ignore = decisionOfOpenRequest(db_, request_.answer->request);
    if (!request_.undoes) return;
    const AuditId id = *request_.undoes;
    if (id < 1 || id > lastAuditId(db_)) {
      throw Refusal("There is no decision {}. `tidemark audit` lists them.", id);
    }
    const AuditRecord undone = auditById(db_, id);
    if (undone.undoneBy) {
      throw Refusal("Decision {} has been undone already. {}", id,
                    describeConflictingDecision(auditById(db_, *undone.undoneBy)));
    }
    if (undone.action == Action::SentToJob)
      throw Refusal("Decision {} waits for the job's answer. It can be undone after that.", id);
    restores_ = undone.action == Action::Exclude;
    if (undone.effect.restored.count > 0)
      throw Refusal("Decision {} undid an exclusion. To take those events out again, exclude them.",
                    id);
    if (!undone.canBeUndone()) {
      throw Refusal("Decision {} applied and rejected no entries, so there is nothing to undo.",
                    id);
    }
  }

  // It lasts until the next call.
  const EntryRow& rowAt(std::size_t at) {
    const EntryRow* row = rows_.find(request_.entries[at]);
    if (row == nullptr)
      throw Refusal("There is no entry {}. Nothing was changed.", request_.entries[at]);
    return *row;
  }

  // Null unless entries were read again. It lasts until the next call.
  const Rereading* nextRereading() {
    constexpr std::size_t kLookAhead = 4;
    if (request_.rereadings.empty()) return nullptr;
    if (const Rereading* soon = rereadings_.ahead(kLookAhead); soon != nullptr && soon->id)
      engine_.prefetch(*soon->id);
    return &rereadings_.next();
  }

  // As Edit asks of sessions.
  void planLatestFirst(StageProgress& planning) {
    std::vector<EntryRow> rows;
    std::deque<Rereading> rereadings;
    std::vector<std::pair<std::optional<Time>, std::size_t>> order;
    rows.reserve(request_.entries.size());
    for (std::size_t at = 0; at < request_.entries.size(); ++at) {
      planning.step(0);
      const EntryRow& row = rows.emplace_back(rowAt(at));
      const Rereading* again = nextRereading();
      order.emplace_back(
          (again == nullptr ? row : rereadings.emplace_back(*again).values).eventTime, at);
    }
    std::ranges::stable_sort(order, std::greater(), [](const auto& next) { return next.first; });
    for (std::int64_t done = 0; const auto& [time, at] : order) {
      planning.step(done++);
      planEntry(rows[at], rereadings.empty() ? nullptr : &rereadings[at]);
    }
    std::ranges::sort(plan_.steps, {}, &EntryChange::id);
    while (!readingsOfSessions_.empty()) {
      planning.step(std::ssize(order));
      plan_.readings.push(readingsOfSessions_.extract(readingsOfSessions_.begin()).mapped());
    }
  }

  void planEntry(const EntryRow& row, const Rereading* again) {
    if (request_.action == Action::Undo) return undo(row);
    if (request_.action == Action::Exclude) return exclude(row);
    if (request_.action == Action::Reopen) return reopen(row);
    if (row.status != EntryStatus::Pending) return skipDecided(row);
    if (request_.action == Action::Retry && row.reason != Reason::Invalid)
      return skip(row, "not invalid, so there is no retry");
    if (again != nullptr) return reread(row, *again);
    switch (request_.action) {
      case Action::Reject: return reject(row);
      case Action::CutoffApprove:
      case Action::CutoffReject: return decideOverdue(row);
      default: return approve(row);
    }
  }

  void approve(const EntryRow& row) {
    if (row.reason == Reason::Future) {
      if (!row.key) return skip(row, "a heartbeat, and can only be rejected");
      if (engine_.isFuture(*row.eventTime)) return skip(row, "still ahead of the clock");
      return admit(row, {row}, row.hashOf(entryRecord(db_, row.id).eventId));
    }
    if (row.reason != Reason::TooLate) return skip(row, whyNotApproved(row.reason));
    const Eligibility eligibility = edit_->eligibilityOf(*row.key, *row.eventTime);
    if (eligibility.waiting) return skip(row, "waiting for its session to close");
    if (eligibility.overdue) return skip(row, whyNotApproved(row.reason));
    apply(row);
    addStep(row, EntryStatus::Applied);
  }

  void reject(const EntryRow& row) {
    plan_.effect.rejected += row.totalsIn(units_);
    addStep(row, EntryStatus::Rejected);
  }

  // An entry may have been amended since it was chosen.
  void decideOverdue(const EntryRow& row) {
    if (!row.ownsId || !edit_->isProposed(*row.key, *row.eventTime)) {
      return skip(row, "not part of a proposal");
    }
    if (request_.action == Action::CutoffReject) return reject(row);
    apply(row);
    addStep(row, EntryStatus::Applied);
  }

  void reread(const EntryRow& old, const Rereading& again) {
    if (old.decision != again.lastDecision)
      return skip(old, "changed by another decision just now");
    if (old.reason == Reason::Expired) return skip(old, whyNotApproved(old.reason));
    if (again.kind == RecordKind::Heartbeat) {
      return skip(old, "a heartbeat, and can only be rejected");
    }
    if (again.kind == RecordKind::Invalid) {
      const std::string found = again.badValue.empty() ? "" : ": \"" + again.badValue + "\"";
      skip(old, "still invalid: " + printable(again.values.cause) + found);
      if (!again.newFault.empty()) giveCause(old, again);
      return;
    }
    if (again.kind == RecordKind::Filtered) {
      ++plan_.effect.filtered;
      return reject(old);
    }
    const std::string unit = units_.of(*again.values.key);
    if (const std::string objection =
            plan_.currencies.objection(unit, again.namedCurrency, again.writtenCurrency);
        !objection.empty()) {
      return skip(old, "still invalid: " + objection);
    }
    if (!again.namedCurrency.empty() || !again.writtenCurrency.empty())
      plan_.currencies.keep(unit, again.namedCurrency, again.writtenCurrency);
    admit(old, readingOf(old, again), again.id);
  }

  NewReading readingOf(const EntryRow& old, const Rereading& again) {
    NewReading reading{again.values, again.otherEventId};
    EntryRow& row = reading.row;
    row.id = old.id;
    row.reason = old.reason;
    row.cause = old.cause;
    row.arrivedAt = old.arrivedAt;
    if (row.eventTime) row.window = engine_.windowOf(*row.eventTime);
    row.ownsId = old.ownsId && !again.otherEventId;

    return reading;
  }

  // So that the next attempt starts from what is wrong now.
  void giveCause(const EntryRow& old, const Rereading& again) {
    NewReading reading = readingOf(old, again);
    reading.row.cause = again.values.cause;
    reading.detail = again.newFault;
    addStep(old, EntryStatus::Pending, std::move(reading));
  }

  // For an event that comes in by a decision.
  void admit(const EntryRow& old, NewReading reading, const std::optional<HashedId>& id) {
    EntryRow& row = reading.row;
    if (sentToJob_.contains(row.id)) return skip(old, "waiting for the job's duplicate check");
    // The job was not asked about one that was still ahead of the clock then.
    const bool wasFuture = request_.idAnswers && id && !row.ownsId && !answerFor(row);
    const Verdict verdict = judgeEvent(
        wasFuture || engine_.isFuture(*row.eventTime), [&] { return stageForDecision(row); },
        [&] { return claimId(reading, id); });
    row.ownsId |= verdict.ownsId;
    if (verdict.fate == Fate::Duplicate) {
      plan_.effect.duplicates += row.totalsIn(units_);
      addStep(old, EntryStatus::Rejected, std::move(reading));
    } else if (verdict.fate != Fate::Quarantined) {
      apply(row);
      addStep(old, EntryStatus::Applied, std::move(reading));
    } else if (verdict.reason == Reason::Conflict && request_.action == Action::Amend) {
      skip(old, "still in conflict: its id is known with another key or amount");
    } else {
      addToTally(plan_.effect.held, fmt::format("now pending as {}", nameOf(verdict.reason)));
      reading.detail =
          verdict.reason == Reason::TooLate
              ? "It can be applied once its session has closed."
              : describeHold(engine_.holdFor(verdict.reason, row.eventTime), engine_.pipeline());
      row.reason = verdict.reason;
      row.cause.clear();
      addStep(old, EntryStatus::Pending, std::move(reading));
    }
  }

  // A decision may change a closed window, so here an event is too late only while it must wait for
  // its session to close.
  Stage stageForDecision(const EntryRow& row) {
    judgedEnds_.insert(row.filedEnd());
    if (engine_.stageOfEvent(*row.key, *row.eventTime) == Stage::Expired ||
        answerFor(row) == IdAnswer::Expired)
      return Stage::Expired;
    const Eligibility eligibility = edit_->eligibilityOf(*row.key, *row.eventTime);
    if (eligibility.overdue) return Stage::PastCutoff;
    return eligibility.waiting ? Stage::Closed : Stage::Complete;
  }

  [[nodiscard]] std::optional<IdAnswer> answerFor(const EntryRow& row) const {
    if (!request_.idAnswers) return std::nullopt;
    const auto found = request_.idAnswers->find(row.id);
    return found == request_.idAnswers->end() ? std::nullopt : std::optional(found->second);
  }

  // An id that is new is known for the rest of the plan.
  IdStatus claimId(const NewReading& reading, const std::optional<HashedId>& id) {
    const EntryRow& row = reading.row;
    if (!id) return IdStatus::New;
    if (!row.ownsId) {
      if (engine_.pipeline().onFlink() && !request_.idAnswers)
        plan_.checks.push_back(idCheckOf(db_, request_, reading, *id));
      if (answerFor(row) == IdAnswer::Duplicate) return IdStatus::Duplicate;
      if (answerFor(row) == IdAnswer::Conflict) return IdStatus::Conflict;
      if (const std::optional<HashedId> first = engine_.firstCopyOf(*id, *row.window))
        return idStatusOf(*id, first);
      if (const auto [first, added] = claimed_.insert(*id); !added) return idStatusOf(*id, *first);
    }
    plan_.claimedIds[*row.window].push_back(*id);
    return IdStatus::New;
  }

  void undo(const EntryRow& row) {
    if (row.decision != request_.undoes || row.status == EntryStatus::Pending) return;
    if (row.ownsId) requireDistinctValues(*row.key, *row.eventTime, row.id);
    if (restores_) {
      plan_.effect.restored += row.totalsIn(units_);
      bringIn(row);
      return addStep(row, EntryStatus::Applied);
    }
    if (row.status != EntryStatus::Applied) return makePending(row);
    plan_.effect.rejected += row.totalsIn(units_);
    takeOut(row);
    addStep(row, EntryStatus::Rejected);
  }

  void exclude(const EntryRow& row) {
    if (row.status != EntryStatus::Applied) return skip(row, "no longer in the results");
    requireDistinctValues(*row.key, *row.eventTime, row.id);
    plan_.effect.excluded += row.totalsIn(units_);
    takeOut(row);
    addStep(row, EntryStatus::Rejected);
  }

  void reopen(const EntryRow& row) {
    if (row.status == EntryStatus::Pending) return skip(row, "pending already");
    if (row.ownsId) requireDistinctValues(*row.key, *row.eventTime, row.id);
    if (row.status == EntryStatus::Applied) takeOut(row);
    makePending(row);
  }

  void planRecords(const Progress& progress) {
    const Exclusion& exclusion = request_.exclusion;
    const bool hasAmounts = engine_.pipeline().hasAmounts();
    StageProgress planning(progress, "Working out the effect", std::ssize(exclusion.records));
    for (std::int64_t done = 0; const ExcludedRecord& record : exclusion.records) {
      planning.step(done++);
      const HeldEvent& event = record.event;
      if (restores_) requireDistinctValues(event.key, event.time, 0);
      restores_ ? edit_->restore(event) : edit_->exclude(event);
      (restores_ ? plan_.effect.restored : plan_.effect.excluded) +=
          {1, hasAmounts ? std::optional(event.amount) : std::nullopt, units_, event.key};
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

  void requireDistinctValues(const Key& key, Time eventTime, EntryId entry) {
    if (!engine_.pipeline().countsAnyDistinct() ||
        engine_.stageOfEvent(key, eventTime) != Stage::Expired)
      return;
    throw Refusal(
        "The window of {} has expired, and the values of its distinct count are deleted, so the "
        "count could not be kept exact. Nothing was changed.",
        entry == 0 ? "an excluded event" : fmt::format("entry {}", entry));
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

  void makePending(const EntryRow& row) {
    plan_.effect.reopened += row.totalsIn(units_);
    // An amendment may have ended its conflict, or left it in a window that is not late, or with an
    // id that is not its own.
    const bool late = row.reason == Reason::TooLate || row.reason == Reason::PastCutoff;
    const Stage needed = row.reason == Reason::TooLate ? Stage::Closed : Stage::PastCutoff;
    const bool outdated =
        late ? !row.ownsId || engine_.stageOfEvent(*row.key, *row.eventTime) < needed
             : row.reason == Reason::Conflict && row.ownsId;
    if (!outdated) return addStep(row, EntryStatus::Pending);
    NewReading reading{.row = row,
                       .detail = "It was amended and then reopened. Approving it checks it again."};
    reading.row.reason = Reason::Future;
    reading.row.cause.clear();
    addStep(row, EntryStatus::Pending, std::move(reading));
  }

  void apply(const EntryRow& row) {
    plan_.effect.applied += row.totalsIn(units_);
    bringIn(row);
  }

  void bringIn(const EntryRow& row) {
    ++plan_.moreApplied;
    edit_->add(row.asEvent(event_));
  }

  void takeOut(const EntryRow& row) {
    --plan_.moreApplied;
    edit_->remove(row.asEvent(event_));
  }

  void addStep(const EntryRow& old, EntryStatus status) {
    plan_.groups.insert({old.reason, old.filedEnd()});
    plan_.steps.push_back({old.id, status});
  }

  void addStep(const EntryRow& old, EntryStatus status, NewReading reading) {
    addStep(old, status);
    if (status == EntryStatus::Pending)
      plan_.groups.insert({reading.row.reason, reading.row.filedEnd()});
    plan_.steps.back().hasReading = true;
    if (engine_.pipeline().window.gap) {
      readingsOfSessions_.emplace(old.id, std::move(reading));
    } else {
      plan_.readings.push(reading);
    }
  }

  void skip(const EntryRow& row, const std::string& why) {
    if (request_.named) throw Refusal("Entry {} is {}. Nothing was changed.", row.id, why);
    addToTally(plan_.effect.skipped, why);
  }

  void skipDecided(const EntryRow& row) {
    if (request_.named) {
      throw Refusal("Entry {} is {} already. {} Nothing was changed.", row.id, nameOf(row.status),
                    describeConflictingDecision(auditById(db_, *row.decision)));
    }
    if (conflicting_ != row.decision || firstDeciderName_.empty()) {
      conflicting_ = row.decision;
      firstDeciderName_ = printable(auditById(db_, *conflicting_).by);
    }
    skip(row, fmt::format("decided first by {}, in decision {}", firstDeciderName_, *conflicting_));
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
  EntryCursor rows_;
  PackedList<Rereading>::Reader rereadings_;
  std::map<EntryId, NewReading> readingsOfSessions_;  // which are not planned by id
  HeldEvent event_;  // reused, so that applying an entry does not allocate
  std::unique_ptr<Edit> edit_;
  Units units_;
  Plan plan_;
  absl::flat_hash_set<HashedId, ById, ById> claimed_;
  absl::flat_hash_set<EntryId> sentToJob_ =
      request_.idAnswers ? absl::flat_hash_set<EntryId>() : entriesSentToJob(db_);
  std::optional<AuditId> conflicting_;
  std::string firstDeciderName_;
  bool restores_ = false;  // it undoes an exclusion
  BlockId recountedUpTo_ = request_.exclusion.recountedUpTo;
  Time plannedUpTo_ = kDistantPast;  // the plan has the changes to windows that end by then

  // As they were at the start.
  AuditId lastAudit_ = lastAuditId(db_);
  Frontiers frontiers_ = engine_.frontiers();
  std::string currencies_ = pack(engine_.currencies());
  std::set<Time> judgedEnds_;  // of the windows whose stage mattered
};

}  // namespace

Plan planRequest(Database& db, Engine& engine, const Request& request, const Progress& progress) {
  Planner planner(db, engine, request);
  planner.planEntries(progress);
  return planner.planResults();
}

std::optional<Plan> planBesideIngestion(Database& db, StoreLedger& ledger, Engine& engine,
                                        const Request& request, const std::function<void()>& pause,
                                        const std::function<void()>& commit) {
  Planner planner(db, engine, request);
  planner.planEntries([&](std::string_view /*stage*/, double /*done*/) { pause(); });
  planner.stage(ledger, pause);
  commit();
  planner.planClosedResults(pause);
  commit();
  return planner.stillHolds() ? std::optional(planner.planResults()) : std::nullopt;
}

}  // namespace tidemark
