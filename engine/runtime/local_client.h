#pragma once

#include <memory>

#include "engine/api/client.h"
#include "engine/base/named_locks.h"

namespace tidemark {

class ReaderPool;

// The Client of a store on this machine. It works the same whether the engine is in this process,
// in another, or not running.
class LocalClient final : public Client {
 public:
  // Throws NotFound if there is no store at `path`.
  explicit LocalClient(const std::filesystem::path& path);
  ~LocalClient() override;
  LocalClient(const LocalClient&) = delete;
  LocalClient& operator=(const LocalClient&) = delete;

  // Status::pipeline alone, which is much quicker.
  [[nodiscard]] Pipeline pipeline() const;

  [[nodiscard]] StoreInfo info() const override;
  [[nodiscard]] Status status() const override;
  [[nodiscard]] Timeline timeline(TimeRange clock, int maxSamples) const override;
  [[nodiscard]] std::vector<Alert> alerts(const AlertFilter& filter) const override;
  [[nodiscard]] std::vector<KeyLoad> busiestKeys(int count) const override;
  [[nodiscard]] std::vector<std::vector<std::string>> keyValues() const override;
  [[nodiscard]] std::int64_t countResults(const ResultFilter& filter) const override;
  void results(const ResultFilter& filter, Order<ResultColumn> order, Page page,
               const Visitor<Result>& visit) const override;
  void revisions(const ResultFilter& filter, const Visitor<Revision>& visit) const override;
  [[nodiscard]] std::vector<Revision> history(const WindowKey& windowKey) const override;
  [[nodiscard]] RollUps rollUp(const RollUpRequest& request) const override;
  [[nodiscard]] TotalsOverTime totalsOverTime(const TotalsRequest& request) const override;
  [[nodiscard]] ArrivalTotals arrivalTotals(ArrivalTotals soFar,
                                            const Progress& progress = {}) const override;
  [[nodiscard]] ArrivalMap arrivalMap(TimeRange clock,
                                      std::size_t mostPoints = 6000) const override;
  [[nodiscard]] std::int64_t countEntries(const EntryFilter& filter) const override;
  void entries(const EntryFilter& filter, Order<EntryColumn> order, Page page,
               const Visitor<Entry>& visit) const override;
  void entryIndexRows(const EntryFilter& filter, const Visitor<Entry>& visit) const override;
  [[nodiscard]] Entry entry(EntryId id) const override;
  [[nodiscard]] std::vector<EntryGroup> groups(const EntryFilter& filter) const override;
  [[nodiscard]] std::int64_t countProposals() const override;
  void proposals(Page page, const Visitor<Proposal>& visit) const override;
  [[nodiscard]] std::int64_t countAudit(AuditFilter filter) const override;
  void audit(AuditFilter filter, Page page, const Visitor<AuditRecord>& visit) const override;
  [[nodiscard]] AuditRecord auditRecord(AuditId id) const override;
  [[nodiscard]] std::vector<ResultChange> changesOf(AuditId id) const override;
  [[nodiscard]] Preview preview(const Decision& decision,
                                const Progress& progress = {}) const override;
  AuditRecord decide(const Decision& decision, const Progress& progress = {}) const override;
  [[nodiscard]] std::optional<AuditRecord> receiptOf(const Decision& decision) const override;
  [[nodiscard]] std::vector<ApprovalRequest> requests() const override;
  [[nodiscard]] std::vector<TracedCopy> trace(const std::string& eventId) const override;
  [[nodiscard]] Reconciliation reconcile(const ReconcileRequest& request,
                                         const Progress& progress = {}) const override;
  [[nodiscard]] Verification verify(const Progress& progress = {}) const override;
  [[nodiscard]] LatenessAnalysis analyseLateness(const Pipeline& pipeline,
                                                 const AnalysisPlan& plan) const override;
  [[nodiscard]] Comparison compare(const CompareRequest& request,
                                   const Progress& progress = {}) const override;
  [[nodiscard]] Breakdown entryBreakdown(const EntryFilter& filter, const BreakdownRequest& request,
                                         const Progress& progress = {}) const override;
  EventSearch events(const EventFilter& filter, std::int64_t limit,
                     const Visitor<CountedEvent>& visit,
                     const Progress& progress = {}) const override;
  [[nodiscard]] Breakdown eventBreakdown(const EventFilter& filter, const BreakdownRequest& request,
                                         const Progress& progress = {}) const override;
  [[nodiscard]] PipelineCheck checkPipeline(const std::string& toml,
                                            const std::string& file) const override;
  void backUp(const std::filesystem::path& to, const Progress& progress = {}) const override;

 private:
  std::unique_ptr<ReaderPool> readers_;
  mutable NamedLocks deciding_;  // by the ids of requests
};

}  // namespace tidemark
