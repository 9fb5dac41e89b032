#include "engine/review/plan.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <map>

#include "engine/model/hash.h"
#include "engine/model/packing.h"
#include "engine/model/text.h"
#include "engine/store/audit_table.h"
#include "engine/store/catalog.h"
#include "engine/store/revision_table.h"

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
      : db_(db), engine_(engine), request_(request), rival_(request.rival) {}

  Plan plan(const Progress& progress) {
    checkPreconditions();
    for (std::size_t at = 0; at < request_.entries.size(); ++at) {
      reportNowAndThen(progress, "Working out the effect", at, request_.entries.size());
      const std::optional<EntryRow> row = findEntryRow(db_, request_.entries[at]);
      if (!row) throw Refusal("There is no entry {}. Nothing was changed.", request_.entries[at]);
      planEntry(*row, at);
    }
    for (const Repair& repair : request_.repairs) planRepair(repair);
    finish();
    if (request_.expectedDigest && request_.expectedDigest != plan_.digest) {
      throw Refusal("{} Nothing was changed. Preview it again.",
                    rival_ ? "Some of the previewed entries have been decided since. " +
                                 describeRival(auditById(db_, *rival_))
                           : "This would no longer do what the preview showed.");
    }
    return std::move(plan_);
  }

 private:
  void checkPreconditions() {
    if (request_.pipelineVersion != 0 && request_.pipelineVersion != currentPipeline(db_).version) {
      throw Refusal("The pipeline changed in the meantime. Nothing was changed. Try again.");
    }
    if (!request_.undoes) return;
    const AuditId id = *request_.undoes;
    if (id < 1 || id > lastAuditId(db_)) {
      throw Refusal("There is no decision {}. `tidemark audit` lists them.", id);
    }
    const AuditRecord undone = auditById(db_, id);
    if (undone.undoneBy) {
      throw Refusal("Decision {} has been undone already. {}", id,
                    describeRival(auditById(db_, *undone.undoneBy)));
    }
    if (!undone.canBeUndone()) {
      throw Refusal("Decision {} applied and rejected no entries, so there is nothing to undo.",
                    id);
    }
  }

  void planEntry(const EntryRow& row, std::size_t at) {
    if (request_.action == Action::Undo) return undo(row);
    if (row.status != EntryStatus::Pending) return skipDecided(row);
    switch (request_.action) {
      case Action::Reject:
      case Action::CutoffReject:
        plan_.effect.rejected += row.totals();
        addStep(row, EntryStatus::Rejected);
        return;
      case Action::CutoffApprove: return approveOverdue(row);
      case Action::Retry:
        if (row.reason != Reason::Invalid) return skip(row, "not invalid, so there is no retry");
        return reread(row, request_.rereadings.at(at));
      case Action::Amend: return reread(row, request_.rereadings.at(at));
      default: return approve(row);
    }
  }

  void approve(const EntryRow& row) {
    if (row.reason == Reason::Future) {
      if (!row.key) return skip(row, "a heartbeat, and can only be rejected");
      if (engine_.isFuture(*row.eventTime)) return skip(row, "still ahead of the clock");
      return admit(row, row);
    }
    if (row.reason != Reason::TooLate || engine_.stageOf(*row.window) >= Stage::PastCutoff) {
      return skip(row, whyNotApproved(row.reason));
    }
    apply(row);
    addStep(row, EntryStatus::Applied);
  }

  // The entries were overdue when they were chosen, but one may have been amended since.
  void approveOverdue(const EntryRow& row) {
    if (!row.ownsId || engine_.stageOf(*row.window) < Stage::PastCutoff) {
      return skip(row, "no longer part of a proposal");
    }
    apply(row);
    addStep(row, EntryStatus::Applied);
  }

  void reread(const EntryRow& old, const Rereading& again) {
    if (old.reason == Reason::Expired) return skip(old, whyNotApproved(old.reason));
    if (again.kind == RecordKind::Heartbeat) {
      return skip(old, "a heartbeat, and can only be rejected");
    }
    if (again.kind == RecordKind::Invalid) {
      const std::string found = again.badValue.empty() ? "" : ": \"" + again.badValue + "\"";
      return skip(old, "still invalid: " + printable(again.values.cause) + found);
    }
    EntryRow row = old;
    row.eventTime = again.values.eventTime;
    row.window = engine_.windowOf(*row.eventTime);
    row.key = again.values.key;
    row.amount = again.values.amount;
    row.eventId = again.values.eventId;
    row.ownsId = old.ownsId && row.eventId == old.eventId;
    admit(old, std::move(row));
  }

  // The table of fates from `future` down, for an event that comes in by a decision.
  void admit(const EntryRow& old, EntryRow row) {
    if (engine_.isFuture(*row.eventTime)) return hold(old, std::move(row), Reason::Future);
    const Stage stage = engine_.stageOf(*row.window);
    if (stage == Stage::Expired) return hold(old, std::move(row), Reason::Expired);
    if (const std::optional<HashedId> first = row.ownsId ? std::nullopt : firstCopyOf(row)) {
      if (first->fingerprint == row.hashedId()->fingerprint) {
        plan_.effect.duplicates += row.totals();
        EntryStep& step = addStep(old, EntryStatus::Rejected);
        step.row = std::make_unique<EntryRow>(std::move(row));
      } else if (request_.action == Action::Amend) {
        skip(old, "still in conflict: its id is known with another key or amount");
      } else {
        hold(old, std::move(row), Reason::Conflict);
      }
      return;
    }
    row.ownsId = true;
    if (stage == Stage::PastCutoff) {
      hold(old, std::move(row), Reason::PastCutoff);
    } else {
      apply(row);
      addStep(old, EntryStatus::Applied).row = std::make_unique<EntryRow>(std::move(row));
    }
    plan_.steps.back().claimsId = true;
  }

  // If there is none, this one is the first from now on.
  std::optional<HashedId> firstCopyOf(const EntryRow& row) {
    const std::optional<HashedId> id = row.hashedId();
    if (!id) return std::nullopt;
    if (const std::optional<HashedId> first = engine_.firstCopyOf(*id, *row.window)) return first;
    const auto [first, added] = claimed_.insert(*id);
    return added ? std::nullopt : std::optional(*first);
  }

  void hold(const EntryRow& old, EntryRow row, Reason reason) {
    addToTally(plan_.effect.held, fmt::format("now pending as {}", nameOf(reason)));
    giveReason(addStep(old, EntryStatus::Pending), std::move(row), reason);
  }

  void giveReason(EntryStep& step, EntryRow row, Reason reason) {
    row.reason = reason;
    row.cause.clear();
    plan_.groups.emplace(reason, row.window);
    step.detail = engine_.explain(reason, *row.eventTime);
    step.row = std::make_unique<EntryRow>(std::move(row));
  }

  void undo(const EntryRow& row) {
    if (row.decision != request_.undoes || row.status == EntryStatus::Pending) return;
    if (row.status == EntryStatus::Applied) {
      plan_.effect.rejected += row.totals();
      deltas_[{*row.window, *row.key}] += Totals() - row.totals();
      addStep(row, EntryStatus::Rejected);
      return;
    }
    plan_.effect.reopened += row.totals();
    EntryStep& step = addStep(row, EntryStatus::Pending);
    // An amendment may have left it in a window that is not late, or with an id that is not its
    // own.
    const bool late = row.reason == Reason::TooLate || row.reason == Reason::PastCutoff;
    const Stage needed = row.reason == Reason::TooLate ? Stage::Closed : Stage::PastCutoff;
    if (late && (!row.ownsId || engine_.stageOf(*row.window) < needed)) {
      giveReason(step, row, Reason::Future);
      step.detail = "It was amended and then reopened. Approving it checks it again.";
    }
  }

  void apply(const EntryRow& row) {
    plan_.effect.applied += row.totals();
    deltas_[{*row.window, *row.key}] += row.totals();
  }

  EntryStep& addStep(const EntryRow& old, EntryStatus status) {
    plan_.groups.emplace(old.reason, old.window);
    return plan_.steps.emplace_back(EntryStep{old.id, status});
  }

  void skip(const EntryRow& row, const std::string& why) {
    if (request_.named) throw Refusal("Entry {} is {}. Nothing was changed.", row.id, why);
    addToTally(plan_.effect.skipped, why);
  }

  void skipDecided(const EntryRow& row) {
    if (request_.named) {
      throw Refusal("Entry {} is {} already. {} Nothing was changed.", row.id, nameOf(row.status),
                    describeRival(auditById(db_, *row.decision)));
    }
    if (rival_ != row.decision || rivalName_.empty()) {
      rival_ = row.decision;
      rivalName_ = printable(auditById(db_, *rival_).by);
    }
    skip(row, fmt::format("decided first by {}, in decision {}", rivalName_, *rival_));
  }

  void planRepair(const Repair& repair) {
    if (engine_.stageOf(repair.pane.window) != Stage::Closed) return;
    if (latestRevisionId(db_, repair.pane) != repair.base) {
      throw Refusal("A result changed while it was being rebuilt. Nothing was changed. Try again.");
    }
    deltas_[repair.pane] += repair.delta;
    ++plan_.effect.repairs;
  }

  void finish() {
    Packer seen;
    for (const EntryStep& step : plan_.steps) {
      seen.put(step.id);
      seen.put(step.status);
    }
    for (const auto& [pane, delta] : deltas_) {
      if (delta == Totals()) continue;
      const Stage stage = engine_.stageOf(pane.window);
      const Totals before = engine_.totalsOf(pane);
      plan_.changes.push_back({pane, before, before + delta, stage < Stage::Closed});
      if (stage >= Stage::Closed) ++plan_.effect.revisions;
      seen.put(pane);
      seen.put(delta);
      // Past the cutoff a person signs for the value itself. Before it, values move on their own.
      if (stage >= Stage::PastCutoff) seen.put(before);
    }
    seen.put(request_.newPipeline);
    plan_.digest = hash64(seen.take(), static_cast<std::uint64_t>(request_.action));
  }

  Database& db_;
  Engine& engine_;
  const Request& request_;
  Plan plan_;
  std::map<Pane, Totals> deltas_;
  absl::flat_hash_set<HashedId, ById, ById> claimed_;
  std::optional<AuditId> rival_;
  std::string rivalName_;
};

}  // namespace

Plan planRequest(Database& db, Engine& engine, const Request& request, const Progress& progress) {
  return Planner(db, engine, request).plan(progress);
}

}  // namespace tidemark
