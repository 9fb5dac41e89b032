#pragma once

#include <absl/container/flat_hash_map.h>

#include <optional>
#include <string>
#include <vector>

#include "engine/base/error.h"
#include "engine/base/packed_list.h"
#include "engine/decisions/exclusion.h"
#include "engine/decisions/repairs.h"
#include "engine/domain/job_messages.h"
#include "engine/store/quarantine/entry_table.h"
#include "engine/store/request_table.h"

// A decision has three steps. prepareRequest does all that is slow, on a reader's snapshot, beside
// ingestion. planRequest works out its effect on an engine's present state, and changes nothing: on
// a snapshot, that is the preview. applyPlan writes it, on the writer.

namespace tidemark {

// An entry's payload, read again.
struct Rereading {
  RecordKind kind = RecordKind::Invalid;
  EntryRow values;
  std::optional<HashedId> id;
  std::optional<std::string>
      otherEventId;  // if that differs from the entry's; empty if it now has none
  std::optional<AuditId> lastDecision;  // on the entry, when it was read again
  std::string badValue;                 // what made it invalid, for a refusal to quote
  std::string newFault;  // the entry's detail, if it is invalid for another cause than before
  std::string namedCurrency;
  std::string writtenCurrency;

  static auto packed(auto& self) {
    return std::tie(self.kind, self.values, self.id, self.otherEventId, self.lastDecision,
                    self.badValue, self.newFault, self.namedCurrency, self.writtenCurrency);
  }
};

// What a preview saw.
struct PreviewToken {
  EntryId lastEntry = 0;  // for an exclusion, the last record
  AuditId lastAudit = 0;
  std::uint64_t digest = 0;  // of what it would do to each entry

  [[nodiscard]] std::string toString() const;
  // Throws UsageError.
  [[nodiscard]] static PreviewToken parse(std::string_view text);
};

struct Request {
  std::string id;
  Action action = Action::Approve;
  std::vector<EntryId> entries;            // ascending
  bool named = false;                      // so each must be decidable
  PackedList<Rereading> rereadings;        // retry and amend: one for each entry
  std::optional<std::string> amended;      // the payload
  std::int64_t pipelineVersion = 0;        // the store's, when they were read again
  std::optional<std::string> newPipeline;  // as TOML, if they were read under a changed one
  std::vector<Repair> repairs;
  std::optional<AuditId> undoes;
  std::optional<std::uint64_t> expectedDigest;
  std::optional<AuditId> conflicting;  // a decision on some of the previewed entries, made since
  std::string by;
  std::string why;
  std::string note;
  Exclusion exclusion;
  AlertKind alert = AlertKind::WatermarkLag;
  Duration silenceFor{};
  std::optional<Role> signedInAs;
  // These three are kept if it has to wait for a second person.
  Decision asked;
  EntryId lastEntry = 0;
  AuditId lastAudit = 0;
  std::optional<RequestAnswer> answer;  // of that person
  // On Flink, once the job has checked the ids. Only the writer sets it.
  std::optional<absl::flat_hash_map<EntryId, IdAnswer>> idAnswers;

  static auto packed(auto& self) {
    return std::tie(self.id, self.action, self.entries, self.named, self.rereadings, self.amended,
                    self.pipelineVersion, self.newPipeline, self.repairs, self.undoes,
                    self.expectedDigest, self.conflicting, self.by, self.why, self.note,
                    self.exclusion, self.alert, self.silenceFor, self.signedInAs, self.asked,
                    self.lastEntry, self.lastAudit, self.answer);
  }
};

[[nodiscard]] Request prepareRequest(Database& db, const Decision& decision,
                                     const Progress& progress);

// on-call was first, at 2026-03-02 10:00:00 UTC (decision 7, approve: "ticket 4711").
[[nodiscard]] std::string describeConflictingDecision(const AuditRecord& conflicting);

}  // namespace tidemark
