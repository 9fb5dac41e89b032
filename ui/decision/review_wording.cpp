#include "ui/decision/review_wording.h"

#include <fmt/core.h>

#include "engine/base/text.h"
#include "ui/core/review_cells.h"

namespace tidemark::ui {
namespace {

struct Verbs {
  std::string_view order;
  std::string_view report;
};

Verbs verbsOf(Action action) {
  switch (action) {
    case Action::Reject:
    case Action::CutoffReject: return {"Reject", "Rejected"};
    case Action::Retry: return {"Retry", "Retried"};
    case Action::Amend: return {"Amend", "Amended"};
    case Action::CutoffApprove: return {"Approve", "Approved"};
    case Action::Exclude: return {"Exclude", "Excluded"};
    case Action::Reopen: return {"Reopen", "Reopened"};
    case Action::Undo: return {"Reverse", "Reversed"};
    default: return {"Apply", "Applied"};
  }
}

std::int64_t entriesDecided(const Effect& effect) {
  return entriesIn(effect) - effect.skippedCount();
}

// A recompute may have nothing to do but mend results.
bool onlyRepairs(const Effect& effect) {
  return effect.repairs > 0 && entriesDecided(effect) == 0;
}

std::string objectOf(Action action, const Effect& effect) {
  const bool applies = action == Action::Approve || action == Action::CutoffApprove;
  return countOf(
      applies && effect.applied.count > 0 ? effect.applied.count : entriesDecided(effect), "event");
}

}  // namespace

std::int64_t entriesIn(const Effect& effect) {
  return effect.applied.count + effect.rejected.count + effect.duplicates.count +
         effect.reopened.count + effect.excluded.count + effect.restored.count +
         effect.heldCount() + effect.skippedCount();
}

QString reviewTitle(const ReviewRequest& request, const Effect* effect) {
  const Decision& decision = request.decision;
  const std::string entries =
      effect != nullptr ? countOf(entriesIn(*effect), request.subject) : request.subject + "s";
  const std::string proposals = decision.proposals.empty()
                                    ? "all proposals"
                                    : countOf(std::ssize(decision.proposals), "proposal");
  switch (decision.action) {
    case Action::Reject: return qt("Reject " + entries);
    case Action::Exclude: return qt("Exclude " + entries);
    case Action::Reopen: return qt("Reopen " + entries);
    case Action::Retry: return qt("Fix and retry " + entries);
    case Action::PipelineChange:
    case Action::ApproveRequest:
    case Action::DeclineRequest: return qt(request.subject);
    case Action::Amend: return qt("Amend " + request.subject);
    case Action::CutoffApprove: return qt("Approve " + proposals);
    case Action::CutoffReject: return qt("Reject " + proposals);
    case Action::Recompute: return qt("Recompute " + request.subject);
    case Action::Undo: return qt(fmt::format("Undo decision {}", decision.undoes));
    default: return qt("Review " + entries);
  }
}

QString applyLabel(Action action, const Effect& effect) {
  if (effect.changesNothing()) return "Nothing to change";
  if (onlyRepairs(effect)) return qt("Repair " + countOf(effect.repairs, "result"));
  return qt(fmt::format("{} {}", verbsOf(action).order, objectOf(action, effect)));
}

QString receiptTitle(const AuditRecord& record) {
  const Effect& effect = record.effect;
  if (record.action == Action::PipelineChange) return "Changed the pipeline";
  if (record.action == Action::Request) return "Asked for a second person";
  if (record.action == Action::SentToJob) return "Sent to the Flink job";
  if (record.action == Action::DeclineRequest) return "Declined a request";
  if (!actsOnEvents(record.action)) return cellOf(record.action).text;
  if (effect.changesNothing()) return "Changed nothing";
  if (onlyRepairs(effect)) return qt("Repaired " + countOf(effect.repairs, "result"));
  return qt(fmt::format("{} {}", verbsOf(record.action).report, objectOf(record.action, effect)));
}

QString retryVerdict(const Effect& effect) {
  const std::int64_t failing = effect.skippedCount();
  if (effect.filtered > 0) {
    return qt(fmt::format("{} would be filtered out, {} would pass, {} still {}",
                          describeCount(effect.filtered),
                          describeCount(entriesDecided(effect) - effect.filtered),
                          describeCount(failing), failing == 1 ? "fails" : "fail"));
  }
  return qt(fmt::format("{} would pass, {} still {}", describeCount(entriesDecided(effect)),
                        describeCount(failing), failing == 1 ? "fails" : "fail"));
}

std::vector<Tally> ledgerOf(const Effect& effect, bool asPreview) {
  std::vector<Tally> lines;
  const auto add = [&](const UnitTotals& totals, std::string_view what) {
    if (totals.count == 0) return;
    const std::string worth = totals.hasAmount() ? ", worth " + totals.describeSums() : "";
    lines.push_back({fmt::format("{}{}{}", asPreview ? "to be " : "", what, worth), totals.count});
  };
  add(effect.applied, "applied");
  add(effect.rejected, "rejected");
  add(effect.duplicates, "rejected as duplicates");
  add(effect.reopened, "pending again");
  add(effect.excluded, "excluded");
  add(effect.restored, "counted again");
  lines.insert(lines.end(), effect.held.begin(), effect.held.end());
  lines.insert(lines.end(), effect.skipped.begin(), effect.skipped.end());
  return lines;
}

ReviewRequest scheduleRequest(bool hold) {
  return {{.action = Action::PipelineChange,
           .settings = {hold ? "recompute.schedule=hold" : "recompute.schedule=run"}},
          hold ? "Hold the schedule" : "Resume the schedule",
          hold ? "No too-late event is applied until someone approves it or resumes the schedule. "
                 "Those that pass the cutoff meanwhile need an approval."
               : "Its next run applies every too-late event that is still pending."};
}

}  // namespace tidemark::ui
