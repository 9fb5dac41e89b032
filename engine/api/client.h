#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "engine/api/arrival_map.h"
#include "engine/api/comparison.h"
#include "engine/api/events.h"
#include "engine/api/explanation.h"
#include "engine/api/lateness_grid.h"
#include "engine/api/roll_up.h"
#include "engine/api/status.h"
#include "engine/api/totals_over_time.h"

namespace tidemark {

struct StoreInfo {
  std::string name;             // for people: orders.db
  std::string readOnlyBecause;  // empty if decisions can be written to it
  User user;
  std::optional<std::filesystem::path> file;  // if it is on this machine
};

// What a console needs to watch every pipeline of a server.
struct ServerStatus {
  User user;
  std::vector<PipelineStatus> pipelines;
};

// How the error of a decision begins if its answer was lost, and could not be had again.
inline constexpr std::string_view kOutcomeUnknown =
    "It is not known whether the decision was made.";

// What running a store under a pipeline file would change.
struct PipelineCheck {
  std::string change;  // empty if nothing
  std::string shortening;
  SideEffects sideEffects;
  std::vector<std::string> notices;
};

// Every query and decision on a store, for the CLI and the console alike. A caller sends what it
// wants, such as a Decision, and the side that has the store works out the rest.
//
// Any thread may call it. Each call blocks, sees one committed state, and throws Error. A
// CancellationScope interrupts any call but decide(), which only its Progress can cancel.
class Client {
 public:
  virtual ~Client() = default;

  [[nodiscard]] virtual StoreInfo info() const = 0;

  [[nodiscard]] virtual Status status() const = 0;
  [[nodiscard]] virtual Timeline timeline(TimeRange clock, int maxSamples) const = 0;
  [[nodiscard]] virtual std::vector<Alert> alerts(const AlertFilter& filter) const = 0;
  // By events in the latest windows.
  [[nodiscard]] virtual std::vector<KeyLoad> busiestKeys(int count) const = 0;

  // For each key field, its values in the latest 200,000 results, sorted.
  [[nodiscard]] virtual std::vector<std::vector<std::string>> keyValues() const = 0;

  [[nodiscard]] virtual std::int64_t countResults(const ResultFilter& filter) const = 0;
  virtual void results(const ResultFilter& filter, Order<ResultColumn> order, Page page,
                       const Visitor<Result>& visit) const = 0;
  // In the order written. The filter's states are ignored.
  virtual void revisions(const ResultFilter& filter, const Visitor<Revision>& visit) const = 0;
  [[nodiscard]] virtual std::vector<Revision> history(const WindowKey& windowKey) const = 0;

  [[nodiscard]] virtual RollUps rollUp(const RollUpRequest& request) const = 0;
  [[nodiscard]] virtual Comparison compare(const CompareRequest& request,
                                           const Progress& progress = {}) const = 0;
  [[nodiscard]] virtual TotalsOverTime totalsOverTime(const TotalsRequest& request) const = 0;
  // Goes on from where `soFar` had come to. The first time, that is only a filter and a step.
  [[nodiscard]] virtual ArrivalTotals arrivalTotals(ArrivalTotals soFar,
                                                    const Progress& progress = {}) const = 0;
  // Its cost is bounded, however large the store is. Each group keeps at most `mostPoints`, so that
  // a rare fate is never crowded out by a common one.
  [[nodiscard]] virtual ArrivalMap arrivalMap(TimeRange clock,
                                              std::size_t mostPoints = 6000) const = 0;

  [[nodiscard]] virtual std::int64_t countEntries(const EntryFilter& filter) const = 0;
  virtual void entries(const EntryFilter& filter, Order<EntryColumn> order, Page page,
                       const Visitor<Entry>& visit) const = 0;
  // In no order, and with only their reasons, causes and times, which is many times quicker.
  virtual void entryIndexRows(const EntryFilter& filter, const Visitor<Entry>& visit) const = 0;
  [[nodiscard]] virtual Entry entry(EntryId id) const = 0;
  // Status::pendingGroups, of only the entries that match.
  [[nodiscard]] virtual std::vector<EntryGroup> groups(const EntryFilter& filter) const = 0;
  [[nodiscard]] virtual Breakdown entryBreakdown(const EntryFilter& filter,
                                                 const BreakdownRequest& request,
                                                 const Progress& progress = {}) const = 0;

  // Counted records in the order read, and then applied entries. Each is given as it is found.
  virtual EventSearch events(const EventFilter& filter, std::int64_t limit,
                             const Visitor<CountedEvent>& visit,
                             const Progress& progress = {}) const = 0;
  [[nodiscard]] virtual Breakdown eventBreakdown(const EventFilter& filter,
                                                 const BreakdownRequest& request,
                                                 const Progress& progress = {}) const = 0;

  // These two read every entry behind the proposals: ask only when Status shows a change.
  [[nodiscard]] virtual std::int64_t countProposals() const = 0;
  virtual void proposals(Page page, const Visitor<Proposal>& visit) const = 0;

  [[nodiscard]] virtual std::int64_t countAudit(AuditFilter filter) const = 0;
  virtual void audit(AuditFilter filter, Page page, const Visitor<AuditRecord>& visit) const = 0;
  [[nodiscard]] virtual AuditRecord auditRecord(AuditId id) const = 0;
  [[nodiscard]] virtual std::vector<ResultChange> changesOf(AuditId id) const = 0;

  // Changes nothing, and needs no `why`.
  [[nodiscard]] virtual Preview preview(const Decision& decision,
                                        const Progress& progress = {}) const = 0;
  // Returns once it is committed. All of it happens, or none. If it needs a second person, the
  // receipt is that of a request.
  virtual AuditRecord decide(const Decision& decision, const Progress& progress = {}) const = 0;
  // Of a decision with an id or a token that was sent before. It waits while that is being made.
  [[nodiscard]] virtual std::optional<AuditRecord> receiptOf(const Decision& decision) const = 0;
  // Oldest first. It previews each unanswered one, to see whether it is stale.
  [[nodiscard]] virtual std::vector<ApprovalRequest> requests() const = 0;
  // `file` is the name of the text. Throws UsageError if a run would.
  [[nodiscard]] virtual PipelineCheck checkPipeline(const std::string& toml,
                                                    const std::string& file) const = 0;

  // An id of several fields is written with "/" between them.
  [[nodiscard]] virtual std::vector<TracedCopy> trace(const std::string& eventId) const = 0;
  [[nodiscard]] virtual Reconciliation reconcile(const ReconcileRequest& request,
                                                 const Progress& progress = {}) const = 0;
  [[nodiscard]] virtual Verification verify(const Progress& progress = {}) const = 0;

  // Replays the journal under other lateness settings. Records are read as they were the first
  // time, unless `pipeline` has other fields than the store's.
  [[nodiscard]] virtual LatenessAnalysis analyseLateness(const Pipeline& pipeline,
                                                         const AnalysisPlan& plan) const = 0;
  // Writes one committed state to a file on this machine, which it replaces once the copy is whole.
  virtual void backUp(const std::filesystem::path& to, const Progress& progress = {}) const = 0;
};

}  // namespace tidemark
