#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "engine/domain/query.h"
#include "engine/domain/role.h"

namespace tidemark {

enum class Action : std::uint8_t {
  Approve,
  Reject,
  Retry,
  Amend,
  CutoffApprove,
  CutoffReject,
  Recompute,
  Undo,
  ScheduledRecompute,
  PipelineChange,
  RecordsLost,    // the broker deleted them before they were read
  TopicReplaced,  // and is read from where it differs
  UnreadAbandoned,
  OutputSkipped,  // a message that the sink can never take
  SinkTakenOver,
  Exclude,
  Reopen,
  Silence,
  ApproveRequest,  // the audit log has the action that was asked for instead
  DeclineRequest,
  Request,    // a decision waits for a second person
  SentToJob,  // a decision waits for a Flink job's duplicate check
};
template <>
inline constexpr auto kNames<Action> = std::array{"approve",
                                                  "reject",
                                                  "retry",
                                                  "amend",
                                                  "cutoff_approve",
                                                  "cutoff_reject",
                                                  "recompute",
                                                  "undo",
                                                  "scheduled_recompute",
                                                  "pipeline_change",
                                                  "records_lost",
                                                  "topic_replaced",
                                                  "unread_abandoned",
                                                  "output_skipped",
                                                  "sink_taken_over",
                                                  "exclude",
                                                  "reopen",
                                                  "silence",
                                                  "approve_request",
                                                  "decline_request",
                                                  "request",
                                                  "sent_to_job"};

// The others are only audited.
[[nodiscard]] constexpr bool canBeAskedFor(Action action) {
  return action <= Action::Undo || action == Action::PipelineChange ||
         (action >= Action::Exclude && action <= Action::DeclineRequest);
}
// The others have a note, and no Effect.
[[nodiscard]] constexpr bool actsOnEvents(Action action) {
  return action <= Action::ScheduledRecompute || action == Action::Exclude ||
         action == Action::Reopen;
}
[[nodiscard]] constexpr bool needsReason(Action action) {
  return action != Action::Recompute && action != Action::Silence;
}

// What an operator asks for.
struct Decision {
  Action action = Action::Approve;

  // Approve, reject, retry, amend and reopen: these entries, each of which must be decidable. With
  // none, the entries that match `filter`, skipping those that are not.
  std::vector<EntryId> entries;
  EntryFilter filter;
  std::string payload;                 // amend: JSON, or a row in the form of the entry's file
  std::vector<std::string> settings;   // of a pipeline change or a retry, as KEY=VALUE
  std::vector<std::string> proposals;  // cutoff approve and reject; empty: all
  TimeRange windows;                   // recompute: those that overlap it
  AuditId undoes = 0;
  // Exclude: the events with these ids, or those of these records, each of which must be in the
  // results. With neither, those that match `events`.
  std::vector<std::string> eventIds;
  std::vector<RecordNumber> records;
  EventFilter events;
  AlertKind alert = AlertKind::WatermarkLag;  // silence
  Duration silenceFor{};                      // zero ends a silence
  AuditId request = 0;                        // to approve or decline

  // A Preview's token. The decision then acts on exactly that set, or is refused. Given again
  // after it has succeeded, it changes nothing and returns the first receipt.
  std::string expect;
  std::string by;  // empty: the login name
  std::string why;
  std::string id;  // chosen by the sender, so that a decision that is sent twice acts once

  std::optional<Role> signedInAs;  // only a server sets it, and then vouches for `by`

  static auto packed(auto& self) {
    return std::tie(self.action, self.entries, self.filter, self.payload, self.settings,
                    self.proposals, self.windows, self.undoes, self.eventIds, self.records,
                    self.events, self.expect, self.by, self.why);
  }
};

struct ResultChange {
  WindowKey windowKey;
  Totals before;
  Totals after;
  bool open = false;  // the change goes out with the window's next revision, not at once
  RevisionKind kind = RevisionKind::Recompute;  // of the revision, if it is written at once
  // The revision that it follows, unless the window is open. Only a plan has these.
  RevisionId lastId = 0;
  std::int64_t lastNumber = 0;

  static auto packed(auto& self) {
    return std::tie(self.windowKey, self.before, self.after, self.open, self.kind);
  }
};

// Some entries that met the same end, and a phrase for it: "past the cutoff, so not applied".
struct Tally {
  std::string what;
  std::int64_t entries = 0;

  static auto packed(auto& self) { return std::tie(self.what, self.entries); }
};

// What a decision does to entries. Every entry that it looked at is in exactly one member.
struct Effect {
  UnitTotals applied;
  UnitTotals rejected;         // by an undo, these leave the results
  UnitTotals duplicates;       // rejected, as their id is known
  UnitTotals reopened;         // pending again
  std::vector<Tally> held;     // now readable, and pending for another reason
  std::vector<Tally> skipped;  // left as they were
  std::int64_t repairs = 0;    // results that differed from their raw records
  std::int64_t revisions = 0;  // written at once
  std::int64_t filtered = 0;   // of the rejected: those that a retry found the filter to leave out
  UnitTotals excluded;         // these two are events: counted records too, and not only entries
  UnitTotals restored;         // by the undo of an exclusion

  [[nodiscard]] std::int64_t heldCount() const;
  [[nodiscard]] std::int64_t skippedCount() const;
  [[nodiscard]] bool changesNothing() const;
  static auto packed(auto& self) {
    return std::tie(self.applied, self.rejected, self.duplicates, self.reopened, self.held,
                    self.skipped, self.repairs, self.revisions, self.filtered, self.excluded,
                    self.restored);
  }
};

// What changed settings make of the latest records that were counted.
struct SideEffects {
  std::int64_t tried = 0;
  std::int64_t failing = 0;   // would be invalid
  std::int64_t filtered = 0;  // would be left out by the filter
  std::int64_t changed = 0;   // would have another id, time, key or amount
  std::string cause;          // of the newest that would fail

  [[nodiscard]] bool any() const { return failing + filtered + changed > 0; }
};

// Who may make a decision, going by what it would change.
struct Clearance {
  Role role = Role::Operator;
  std::string what = "decide";  // that takes this role: "change a result past the cutoff"
  bool needsSecondPerson = false;
};

struct Preview {
  Effect effect;
  std::vector<ResultChange> changes;  // by window, then key
  std::string token;                  // for Decision::expect
  EntryId lastEntry = 0;              // entries after this one came later, and are not in the set
  std::string note;                   // what it is about, if its effect does not say
  std::string shortening;   // of a pipeline change: what it closes, settles or deletes at once
  SideEffects sideEffects;  // of a pipeline change, or of a retry with settings
  Action action = Action::Approve;  // of a request's approval, the one that was asked for
  Clearance clearance;
};

struct AuditRecord {
  AuditId id = 0;
  Time at;  // on the wall clock
  std::optional<Time> clock;
  std::string by;
  Action action = Action::Approve;
  std::string why;
  std::string note;     // the settings that changed, the range, or the decision that was undone
  std::string entries;  // the ids of those that it changed: 1-190020,190025
  Effect effect;
  std::optional<AuditId> undoneBy;
  std::optional<std::string> approvedBy;  // the second person

  [[nodiscard]] bool canBeUndone() const;
};

enum class RequestStatus : std::uint8_t { Open, Approved, Declined, Stale };
template <>
inline constexpr auto kNames<RequestStatus> = std::array{"open", "approved", "declined", "stale"};

// A decision that needs a second person. It is stale while it would not do what it first showed.
struct ApprovalRequest {
  AuditId id = 0;  // the line of the audit log that asked
  Time at;
  std::string by;
  std::string why;
  std::string summary;
  RequestStatus status = RequestStatus::Open;
  std::optional<AuditId> answer;  // the line that applied or declined it
  std::string answeredBy;
  std::string answerWhy;
};

// "Applied 190,020 entries (7,406,878.30); wrote 32 revisions." For a preview, "Would apply ...".
[[nodiscard]] std::string describeEffect(const Effect& effect, bool asPreview = false);
// "Of the latest 2,000 counted records, 950 would now be invalid: ..." Empty if none was tried.
[[nodiscard]] std::string describeSideEffects(const SideEffects& effects);
// "ana", or "ana, approved by bo"
[[nodiscard]] std::string describeDeciders(const AuditRecord& record);
// Its note and its effect, as one line of the audit log.
[[nodiscard]] std::string describeAudit(const AuditRecord& record);

// Called now and then by a long job, on the job's thread, with what it is doing and how far that
// is (0 to 1). It cancels the job by throwing Cancelled.
using Progress = std::function<void(std::string_view stage, double done)>;

}  // namespace tidemark
