#include "engine/remote/remote_client.h"

#include <random>
#include <thread>

#include "engine/base/cancellation.h"
#include "engine/remote/calls.h"

namespace tidemark {
namespace {

class RemoteClient final : public Client {
 public:
  RemoteClient(std::shared_ptr<const ServerLink> link, const std::string& pipeline)
      : link_(std::move(link)),
        pipeline_(pipeline),
        path_("/pipelines/" + percentEncoded(pipeline) + '/') {}

  StoreInfo info() const override {
    StoreInfo found = call<&Client::info>();
    found.name = pipeline_ + " on " + link_->hostAndPort();
    return found;
  }
  Status status() const override { return call<&Client::status>(); }
  Timeline timeline(TimeRange clock, int maxSamples) const override {
    return call<&Client::timeline>(clock, maxSamples);
  }
  std::vector<Alert> alerts(const AlertFilter& filter) const override {
    return call<&Client::alerts>(filter);
  }
  std::vector<KeyLoad> busiestKeys(int count) const override {
    return call<&Client::busiestKeys>(count);
  }
  std::vector<std::vector<std::string>> keyValues() const override {
    return call<&Client::keyValues>();
  }
  std::int64_t countResults(const ResultFilter& filter) const override {
    return call<&Client::countResults>(filter);
  }
  void results(const ResultFilter& filter, Order<ResultColumn> order, Page page,
               const Visitor<Result>& visit) const override {
    call<&Client::results>(filter, order, page, visit);
  }
  void revisions(const ResultFilter& filter, const Visitor<Revision>& visit) const override {
    call<&Client::revisions>(filter, visit);
  }
  std::vector<Revision> history(const WindowKey& windowKey) const override {
    return call<&Client::history>(windowKey);
  }
  RollUps rollUp(const RollUpRequest& request) const override {
    return call<&Client::rollUp>(request);
  }
  Comparison compare(const CompareRequest& request, const Progress& progress) const override {
    return call<&Client::compare>(request, progress);
  }
  TotalsOverTime totalsOverTime(const TotalsRequest& request) const override {
    return call<&Client::totalsOverTime>(request);
  }
  ArrivalTotals arrivalTotals(ArrivalTotals soFar, const Progress& progress) const override {
    return call<&Client::arrivalTotals>(soFar, progress);
  }
  ArrivalMap arrivalMap(TimeRange clock, std::size_t mostPoints) const override {
    return call<&Client::arrivalMap>(clock, mostPoints);
  }
  std::int64_t countEntries(const EntryFilter& filter) const override {
    return call<&Client::countEntries>(filter);
  }
  void entries(const EntryFilter& filter, Order<EntryColumn> order, Page page,
               const Visitor<Entry>& visit) const override {
    call<&Client::entries>(filter, order, page, visit);
  }
  void entryIndexRows(const EntryFilter& filter, const Visitor<Entry>& visit) const override {
    call<&Client::entryIndexRows>(filter, visit);
  }
  Entry entry(EntryId id) const override { return call<&Client::entry>(id); }
  std::vector<EntryGroup> groups(const EntryFilter& filter) const override {
    return call<&Client::groups>(filter);
  }
  Breakdown entryBreakdown(const EntryFilter& filter, const BreakdownRequest& request,
                           const Progress& progress) const override {
    return call<&Client::entryBreakdown>(filter, request, progress);
  }
  EventSearch events(const EventFilter& filter, std::int64_t limit,
                     const Visitor<CountedEvent>& visit, const Progress& progress) const override {
    return call<&Client::events>(filter, limit, visit, progress);
  }
  Breakdown eventBreakdown(const EventFilter& filter, const BreakdownRequest& request,
                           const Progress& progress) const override {
    return call<&Client::eventBreakdown>(filter, request, progress);
  }
  std::int64_t countProposals() const override { return call<&Client::countProposals>(); }
  void proposals(Page page, const Visitor<Proposal>& visit) const override {
    call<&Client::proposals>(page, visit);
  }
  std::int64_t countAudit(AuditFilter filter) const override {
    return call<&Client::countAudit>(filter);
  }
  void audit(AuditFilter filter, Page page, const Visitor<AuditRecord>& visit) const override {
    call<&Client::audit>(filter, page, visit);
  }
  AuditRecord auditRecord(AuditId id) const override { return call<&Client::auditRecord>(id); }
  std::vector<ResultChange> changesOf(AuditId id) const override {
    return call<&Client::changesOf>(id);
  }
  Preview preview(const Decision& decision, const Progress& progress) const override {
    return call<&Client::preview>(decision, progress);
  }
  std::optional<AuditRecord> receiptOf(const Decision& decision) const override {
    return call<&Client::receiptOf>(decision);
  }
  std::vector<ApprovalRequest> requests() const override { return call<&Client::requests>(); }
  std::vector<TracedCopy> trace(const std::string& eventId) const override {
    return call<&Client::trace>(eventId);
  }
  Reconciliation reconcile(const ReconcileRequest& request,
                           const Progress& progress) const override {
    return call<&Client::reconcile>(request, progress);
  }
  Verification verify(const Progress& progress) const override {
    return call<&Client::verify>(progress);
  }
  // The server takes relative paths in it from the file's folder, and opens none of them.
  PipelineCheck checkPipeline(const std::string& toml, const std::string& file) const override {
    return call<&Client::checkPipeline>(toml, std::filesystem::absolute(file).string());
  }
  LatenessAnalysis analyseLateness(const Pipeline& pipeline,
                                   const AnalysisPlan& plan) const override {
    return call<&Client::analyseLateness>(pipeline, plan, plan.progress);
  }
  void backUp(const std::filesystem::path& /*to*/, const Progress& /*progress*/) const override {
    throw UsageError("A backup needs the store's file. Make it on the server's machine.");
  }

  AuditRecord decide(const Decision& decision, const Progress& progress) const override {
    const CancellationScope uninterrupted({});
    Decision sent = decision;
    std::random_device random;
    if (sent.id.empty()) sent.id = fmt::format("{:x}-{:x}-{:x}", random(), random(), random());
    try {
      return insisting([&] { return call<&Client::decide>(sent, progress); });
    } catch (const Cancelled&) {
      // Hanging up withdraws it, unless it was being written by then.
      if (const auto receipt = insisting([&] { return receiptOf(sent); })) return *receipt;
      throw;
    }
  }

 private:
  // Its id makes it safe to send a decision again.
  template <class Ask>
  static std::invoke_result_t<Ask> insisting(const Ask& ask) {
    const auto end = std::chrono::steady_clock::now() + std::chrono::seconds(10);
    while (true) {
      try {
        return ask();
      } catch (const LinkDown& error) {
        if (std::chrono::steady_clock::now() > end) {
          throw LinkDown("{} {} Look at the audit log once the server is back.", kOutcomeUnknown,
                         error.what());
        }
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(500));
    }
  }

  template <auto kMember, class... Arguments>
  Signature<decltype(kMember)>::Answer call(const Arguments&... arguments) const {
    using Types = Signature<decltype(kMember)>;
    using Answer = Types::Answer;
    using Row = Types::Row;
    const auto all = std::tie(arguments...);
    WireWriter out;
    writeMembers(out, wireNamesIn(kCall<kMember>.arguments), firstOf<Types::kSent>(all));
    Progress progress;
    if constexpr ((std::is_same_v<Arguments, Progress> || ...))
      progress = std::get<const Progress&>(all);
    const auto readRow = [&](WireReader& in) {
      if constexpr (!std::is_void_v<Row>) {
        Row row;
        readWire(in, row);
        std::get<const Visitor<Row>&>(all)(row);
      }
    };
    const std::string path = path_ + std::string(kCall<kMember>.name);
    if constexpr (std::is_void_v<Answer>) {
      link_->ask(path, out.take(), readRow, [](WireReader& /*result*/) {}, progress);
    } else {
      Answer answer{};
      link_->ask(
          path, out.take(), readRow, [&](WireReader& in) { readWire(in, answer); }, progress);
      return answer;
    }
  }

  std::shared_ptr<const ServerLink> link_;
  std::string pipeline_;
  std::string path_;
};

}  // namespace

std::unique_ptr<const Client> remoteClient(std::shared_ptr<const ServerLink> link,
                                           const std::string& pipeline) {
  if (pipeline.empty()) {
    throw UsageError(
        "Name the pipeline, as in {0}/orders. `tidemark pipelines --server {0}` lists them.",
        link->url());
  }
  return std::make_unique<RemoteClient>(std::move(link), pipeline);
}

}  // namespace tidemark
