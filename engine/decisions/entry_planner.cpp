#include "engine/decisions/entry_planner.h"

#include <algorithm>
#include <deque>

#include "engine/base/text.h"
#include "engine/decisions/job_requests.h"
#include "engine/decisions/preconditions.h"
#include "engine/store/audit_table.h"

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

}  // namespace

EntryPlanner::EntryPlanner(Database& db, Engine& engine, const Request& request, bool restores,
                           Edit& edit, Plan& plan)
    : db_(db),
      engine_(engine),
      request_(request),
      restores_(restores),
      edit_(edit),
      plan_(plan),
      rows_(db),
      rereadings_(request.rereadings),
      units_(engine.pipeline()),
      sentToJob_(request.idAnswers ? absl::flat_hash_set<EntryId>() : entriesSentToJob(db)),
      conflicting_(request.conflicting) {}

void EntryPlanner::planAll(const Progress& progress) {
  StageProgress planning(progress, "Working out the effect", std::ssize(request_.entries));
  plan_.steps.reserve(request_.entries.size());
  if (engine_.pipeline().window.gap) return planLatestFirst(planning);
  for (std::size_t at = 0; at < request_.entries.size(); ++at) {
    planning.step(static_cast<std::int64_t>(at));
    planEntry(rowAt(at), nextRereading());
  }
}

// It lasts until the next call.
const EntryRow& EntryPlanner::rowAt(std::size_t at) {
  const EntryRow* row = rows_.find(request_.entries[at]);
  if (row == nullptr)
    throw Refusal("There is no entry {}. Nothing was changed.", request_.entries[at]);
  return *row;
}

// Null unless entries were read again. It lasts until the next call.
const Rereading* EntryPlanner::nextRereading() {
  constexpr std::size_t kLookAhead = 4;
  if (request_.rereadings.empty()) return nullptr;
  if (const Rereading* soon = rereadings_.ahead(kLookAhead); soon != nullptr && soon->id)
    engine_.prefetch(*soon->id);
  return &rereadings_.next();
}

// As Edit asks of sessions.
void EntryPlanner::planLatestFirst(StageProgress& planning) {
  std::vector<EntryRow> rows;
  std::deque<Rereading> rereadings;
  std::vector<std::pair<std::optional<Time>, std::size_t>> order;
  rows.reserve(request_.entries.size());
  for (std::size_t at = 0; at < request_.entries.size(); ++at) {
    planning.step(0);
    const EntryRow& row = rows.emplace_back(rowAt(at));
    const Rereading* again = nextRereading();
    order.emplace_back((again == nullptr ? row : rereadings.emplace_back(*again).values).eventTime,
                       at);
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

void EntryPlanner::planEntry(const EntryRow& row, const Rereading* again) {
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

void EntryPlanner::approve(const EntryRow& row) {
  if (row.reason == Reason::Future) {
    if (!row.key) return skip(row, "a heartbeat, and can only be rejected");
    if (engine_.isFuture(*row.eventTime)) return skip(row, "still ahead of the clock");
    return admit(row, {row}, row.hashOf(entryRecord(db_, row.id).eventId));
  }
  if (row.reason != Reason::TooLate) return skip(row, whyNotApproved(row.reason));
  const Eligibility eligibility = edit_.eligibilityOf(*row.key, *row.eventTime);
  if (eligibility.waiting) return skip(row, "waiting for its session to close");
  if (eligibility.overdue) return skip(row, whyNotApproved(row.reason));
  apply(row);
  addStep(row, EntryStatus::Applied);
}

void EntryPlanner::reject(const EntryRow& row) {
  plan_.effect.rejected += row.totalsIn(units_);
  addStep(row, EntryStatus::Rejected);
}

// An entry may have been amended since it was chosen.
void EntryPlanner::decideOverdue(const EntryRow& row) {
  if (!row.ownsId || !edit_.isProposed(*row.key, *row.eventTime)) {
    return skip(row, "not part of a proposal");
  }
  if (request_.action == Action::CutoffReject) return reject(row);
  apply(row);
  addStep(row, EntryStatus::Applied);
}

void EntryPlanner::reread(const EntryRow& old, const Rereading& again) {
  if (old.decision != again.lastDecision) return skip(old, "changed by another decision just now");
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

NewReading EntryPlanner::readingOf(const EntryRow& old, const Rereading& again) {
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
void EntryPlanner::giveCause(const EntryRow& old, const Rereading& again) {
  NewReading reading = readingOf(old, again);
  reading.row.cause = again.values.cause;
  reading.detail = again.newFault;
  addStep(old, EntryStatus::Pending, std::move(reading));
}

// For an event that comes in by a decision.
void EntryPlanner::admit(const EntryRow& old, NewReading reading,
                         const std::optional<HashedId>& id) {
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
Stage EntryPlanner::stageForDecision(const EntryRow& row) {
  judgedEnds_.insert(row.filedEnd());
  if (engine_.stageOfEvent(*row.key, *row.eventTime) == Stage::Expired ||
      answerFor(row) == IdAnswer::Expired)
    return Stage::Expired;
  const Eligibility eligibility = edit_.eligibilityOf(*row.key, *row.eventTime);
  if (eligibility.overdue) return Stage::PastCutoff;
  return eligibility.waiting ? Stage::Closed : Stage::Complete;
}

std::optional<IdAnswer> EntryPlanner::answerFor(const EntryRow& row) const {
  if (!request_.idAnswers) return std::nullopt;
  const auto found = request_.idAnswers->find(row.id);
  return found == request_.idAnswers->end() ? std::nullopt : std::optional(found->second);
}

// An id that is new is known for the rest of the plan.
IdStatus EntryPlanner::claimId(const NewReading& reading, const std::optional<HashedId>& id) {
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

void EntryPlanner::undo(const EntryRow& row) {
  if (row.decision != request_.undoes || row.status == EntryStatus::Pending) return;
  if (row.ownsId) requireDistinctValues(engine_, *row.key, *row.eventTime, row.id);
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

void EntryPlanner::exclude(const EntryRow& row) {
  if (row.status != EntryStatus::Applied) return skip(row, "no longer in the results");
  requireDistinctValues(engine_, *row.key, *row.eventTime, row.id);
  plan_.effect.excluded += row.totalsIn(units_);
  takeOut(row);
  addStep(row, EntryStatus::Rejected);
}

void EntryPlanner::reopen(const EntryRow& row) {
  if (row.status == EntryStatus::Pending) return skip(row, "pending already");
  if (row.ownsId) requireDistinctValues(engine_, *row.key, *row.eventTime, row.id);
  if (row.status == EntryStatus::Applied) takeOut(row);
  makePending(row);
}

void EntryPlanner::makePending(const EntryRow& row) {
  plan_.effect.reopened += row.totalsIn(units_);
  // An amendment may have ended its conflict, or left it in a window that is not late, or with an
  // id that is not its own.
  const bool late = row.reason == Reason::TooLate || row.reason == Reason::PastCutoff;
  const Stage needed = row.reason == Reason::TooLate ? Stage::Closed : Stage::PastCutoff;
  const bool outdated = late
                            ? !row.ownsId || engine_.stageOfEvent(*row.key, *row.eventTime) < needed
                            : row.reason == Reason::Conflict && row.ownsId;
  if (!outdated) return addStep(row, EntryStatus::Pending);
  NewReading reading{.row = row,
                     .detail = "It was amended and then reopened. Approving it checks it again."};
  reading.row.reason = Reason::Future;
  reading.row.cause.clear();
  addStep(row, EntryStatus::Pending, std::move(reading));
}

void EntryPlanner::apply(const EntryRow& row) {
  plan_.effect.applied += row.totalsIn(units_);
  bringIn(row);
}

void EntryPlanner::bringIn(const EntryRow& row) {
  ++plan_.moreApplied;
  edit_.add(row.asEvent(event_));
}

void EntryPlanner::takeOut(const EntryRow& row) {
  --plan_.moreApplied;
  edit_.remove(row.asEvent(event_));
}

void EntryPlanner::addStep(const EntryRow& old, EntryStatus status) {
  plan_.groups.insert({old.reason, old.filedEnd()});
  plan_.steps.push_back({old.id, status});
}

void EntryPlanner::addStep(const EntryRow& old, EntryStatus status, NewReading reading) {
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

void EntryPlanner::skip(const EntryRow& row, const std::string& why) {
  if (request_.named) throw Refusal("Entry {} is {}. Nothing was changed.", row.id, why);
  addToTally(plan_.effect.skipped, why);
}

void EntryPlanner::skipDecided(const EntryRow& row) {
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

}  // namespace tidemark
