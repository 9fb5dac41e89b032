#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "engine/api/arrival_map.h"
#include "engine/api/explanation.h"
#include "engine/api/status.h"
#include "engine/api/totals_over_time.h"

namespace tidemark {

class ReaderPool;

// Every query and decision on a store, for the CLI and the console alike. It works the same
// whether the engine is in this process, in another, or not running.
//
// Any thread may call it. Each call blocks, sees one committed state, and throws Error. A
// CancellationScope can interrupt any but decide(), which only its Progress cancels.
class Client {
 public:
  // Throws if there is no store at `path`.
  explicit Client(const std::filesystem::path& path);
  ~Client();
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;

  // Whether the file is a store, as opposed to a recording or a pipeline file.
  [[nodiscard]] static bool isStore(const std::filesystem::path& path);
  [[nodiscard]] const std::filesystem::path& path() const;

  [[nodiscard]] Status status() const;
  [[nodiscard]] Timeline timeline(TimeRange clock, int maxSamples) const;
  [[nodiscard]] std::vector<Alert> alerts(const AlertFilter& filter) const;
  // By events in the latest windows.
  [[nodiscard]] std::vector<KeyLoad> busiestKeys(int count) const;

  // For each key field, its values in the latest 200,000 results, sorted.
  [[nodiscard]] std::vector<std::vector<std::string>> keyValues() const;

  [[nodiscard]] std::int64_t countResults(const ResultFilter& filter) const;
  void results(const ResultFilter& filter, Order<ResultColumn> order, Page page,
               const Visitor<Result>& visit) const;
  // In the order written. The filter's states are ignored.
  void revisions(const ResultFilter& filter, const Visitor<Revision>& visit) const;
  [[nodiscard]] std::vector<Revision> history(const Pane& pane) const;

  [[nodiscard]] TotalsOverTime totalsOverTime(const ResultFilter& filter, int maxBars) const;
  // Goes on from where `soFar` had come to. The first time, that is only a filter and a step.
  [[nodiscard]] ArrivalTotals arrivalTotals(ArrivalTotals soFar,
                                            const Progress& progress = {}) const;
  // Its cost is bounded, however large the store is. Each group keeps at most `mostPoints`, so that
  // a rare fate is never crowded out by a common one.
  [[nodiscard]] ArrivalMap arrivalMap(TimeRange clock, std::size_t mostPoints = 6000) const;

  [[nodiscard]] std::int64_t countEntries(const EntryFilter& filter) const;
  void entries(const EntryFilter& filter, Order<EntryColumn> order, Page page,
               const Visitor<Entry>& visit) const;
  // In no order, and with only their reasons, causes and times, which is many times quicker.
  void entryOutlines(const EntryFilter& filter, const Visitor<Entry>& visit) const;
  [[nodiscard]] Entry entry(EntryId id) const;
  // Status::pendingGroups, of only the entries that match.
  [[nodiscard]] std::vector<EntryGroup> groups(const EntryFilter& filter) const;

  // These two read every entry behind the proposals: ask only when Status shows a change.
  [[nodiscard]] std::int64_t countProposals() const;
  void proposals(Page page, const Visitor<Proposal>& visit) const;

  [[nodiscard]] std::int64_t countAudit(AuditFilter filter) const;
  void audit(AuditFilter filter, Page page, const Visitor<AuditRecord>& visit) const;
  [[nodiscard]] AuditRecord auditRecord(AuditId id) const;
  [[nodiscard]] std::vector<PaneChange> changesOf(AuditId id) const;

  // Changes nothing, and needs no `why`.
  [[nodiscard]] Preview preview(const Decision& decision, const Progress& progress = {}) const;
  // Returns once it is committed. All of it happens, or none.
  AuditRecord decide(const Decision& decision, const Progress& progress = {}) const;

  // An id of several fields is written with "/" between them.
  [[nodiscard]] std::vector<TracedCopy> trace(const std::string& eventId) const;
  [[nodiscard]] Reconciliation reconcile(const ReconcileRequest& request,
                                         const Progress& progress = {}) const;
  [[nodiscard]] Verification verify(const Progress& progress = {}) const;

 private:
  std::unique_ptr<ReaderPool> readers_;
};

// Who decides, unless they say otherwise. It attributes and does not authenticate.
[[nodiscard]] std::string loginName();

}  // namespace tidemark
