#include "engine/runtime/local_client.h"

#include <future>

#include "engine/advisor/advisor.h"
#include "engine/base/error.h"
#include "engine/base/login_name.h"
#include "engine/clock/wall_clock.h"
#include "engine/config/job_settings.h"
#include "engine/decisions/proposals.h"
#include "engine/explain/arrival_map.h"
#include "engine/explain/breakdown.h"
#include "engine/explain/comparison.h"
#include "engine/explain/events.h"
#include "engine/explain/reconcile.h"
#include "engine/explain/roll_up.h"
#include "engine/explain/totals_over_time.h"
#include "engine/explain/trace.h"
#include "engine/explain/verify.h"
#include "engine/flink/job_plan.h"
#include "engine/flink/topic_events.h"
#include "engine/format/conventions.h"
#include "engine/health/alert_table.h"
#include "engine/runtime/store_file.h"
#include "engine/store/audit_table.h"
#include "engine/store/catalog.h"
#include "engine/store/job_tables.h"
#include "engine/store/quarantine/entry_search.h"
#include "engine/store/quarantine/pending_groups.h"
#include "engine/store/reader_pool.h"
#include "engine/store/request_table.h"
#include "engine/store/results/revision_table.h"
#include "engine/store/sample_table.h"
#include "engine/store/schema.h"
#include "engine/store/sqlite/file_access.h"
#include "engine/store/sqlite/file_lock.h"

namespace tidemark {

namespace {

ReadTopic topicOf(Database& db) {
  const Pipeline pipeline = currentPipeline(db).pipeline;
  if (!pipeline.onFlink()) return {};
  JobPosition position = storedJobPosition(db);
  std::vector<Pipeline> pipelines;
  pipelines.reserve(position.stretches.size());
  for (const JobStretch& stretch : position.stretches)
    pipelines.push_back(pipelineOfVersion(db, stretch.pipelineVersion));
  // On another thread, as a server's own may not read the environment. That is to keep its secrets
  // from its clients' settings, and no client can change [source].
  SourceSettings source = std::async(std::launch::async, withEnvironmentIn, pipeline.source).get();
  return std::bind_front(&TopicEvents::visit,
                         TopicEvents(std::move(source), std::move(position), std::move(pipelines)));
}

}  // namespace

LocalClient::LocalClient(const std::filesystem::path& path)
    : readers_(std::make_unique<ReaderPool>(path)) {}

LocalClient::~LocalClient() = default;

StoreInfo LocalClient::info() const {
  const std::filesystem::path& file = readers_->path();
  return {file.filename().string(), describeReadOnly(file), {loginName()}, file};
}

Pipeline LocalClient::pipeline() const {
  return readers_->read([](Database& db) { return currentPipeline(db).pipeline; });
}

Status LocalClient::status() const {
  // An open connection would go on reading a file that has been removed.
  if (!exists(readers_->path()))
    throw NotFound("{} has been moved or removed. Put it back, or open another store.",
                   readers_->path().string());
  // Asked first: an engine that stops in between must not look stopped short of its last commit.
  const bool running = FileLock::isTaken(lockFileOf(readers_->path()), kEngineLock);
  return readers_->read([&](Database& db) {
    Status status{.pipeline = currentPipeline(db).pipeline,
                  .health = storedHealth(db),
                  .run = storedReport(db),
                  .lastAudit = lastAuditId(db),
                  .storeBytes = db.first<std::int64_t>("PRAGMA page_count") *
                                db.first<std::int64_t>("PRAGMA page_size"),
                  .commits = commitCount(db),
                  .conventions = conventionsOf(storedSources(db)).value_or(Conventions()),
                  .unansweredRequests = countUnansweredRequests(db)};
    PendingGroups groups(db);
    groups.useUnits(Units(status.pipeline));
    status.pendingGroups = groups.groups(status.health, status.pipeline);
    // A store of format 1 has added its backlog up without units.
    if (Backlog& backlog = status.health.backlog; Units(status.pipeline).field() &&
                                                  backlog.totals.byUnit().empty() &&
                                                  backlog.totals.hasAmount()) {
      backlog = {};
      for (const auto& [window, part] : groups.backlog()) backlog += part;
    }
    if (const std::optional<Time> clock = status.health.clock) {
      status.recent = readRecentInput(db, *clock, std::chrono::minutes(5));
      status.latest = readRecentInput(db, *clock, kSampleSpan);
    }
    const WatchState watch = storedWatch(db);
    status.alerts = watch.alerts.firing();
    markSilenced(db, status.alerts, wallClockNow());
    status.droppedKey = watch.droppedKey;
    const auto silence = std::ranges::find(status.alerts, AlertKind::SilentPartition, &Alert::kind);
    if (silence != status.alerts.end()) {
      for (const auto& [partition, length] : watch.partitions.silences(Duration(silence->limit))) {
        // The watch learns of a record only when its sample ends.
        PartitionHealth& health = status.health.partitions.at(partition);
        health.silent = *status.health.clock - health.lastHeard >= length;
      }
    }
    status.readAt = wallClockNow();
    if (running)
      status.engine = status.run.stateAt(status.readAt, status.pipeline.watermark.idleTimeout);
    return status;
  });
}

Timeline LocalClient::timeline(TimeRange clock, int maxSamples) const {
  return readers_->read([&](Database& db) {
    Timeline timeline = readTimeline(db, clock, maxSamples);
    timeline.alerts = readAlerts(db, {.clock = clock});
    return timeline;
  });
}

std::vector<Alert> LocalClient::alerts(const AlertFilter& filter) const {
  return readers_->read([&](Database& db) {
    std::vector<Alert> found = readAlerts(db, filter);
    markSilenced(db, found, wallClockNow());
    return found;
  });
}

std::vector<KeyLoad> LocalClient::busiestKeys(int count) const {
  return readers_->read([&](Database& db) { return tidemark::busiestKeys(db, count); });
}

std::vector<std::vector<std::string>> LocalClient::keyValues() const {
  return readers_->read([](Database& db) { return latestKeyValues(db); });
}

std::int64_t LocalClient::countResults(const ResultFilter& filter) const {
  return readers_->read([&](Database& db) { return tidemark::countResults(db, filter); });
}

void LocalClient::results(const ResultFilter& filter, Order<ResultColumn> order, Page page,
                          const Visitor<Result>& visit) const {
  readers_->read([&](Database& db) { visitResults(db, filter, order, page, visit); });
}

void LocalClient::revisions(const ResultFilter& filter, const Visitor<Revision>& visit) const {
  readers_->read([&](Database& db) { visitRevisions(db, filter, visit); });
}

std::vector<Revision> LocalClient::history(const WindowKey& windowKey) const {
  return readers_->read([&](Database& db) { return historyOf(db, windowKey); });
}

RollUps LocalClient::rollUp(const RollUpRequest& request) const {
  return readers_->read([&](Database& db) { return tidemark::rollUp(db, request); });
}

Comparison LocalClient::compare(const CompareRequest& request, const Progress& progress) const {
  return readers_->read([&](Database& db) { return compareResults(db, request, progress); });
}

TotalsOverTime LocalClient::totalsOverTime(const TotalsRequest& request) const {
  return readers_->read([&](Database& db) { return readTotalsOverTime(db, request); });
}

ArrivalTotals LocalClient::arrivalTotals(ArrivalTotals soFar, const Progress& progress) const {
  requireRawRecords(pipeline(), "A chart by arrival");
  return readers_->read([&](Database& db) {
    extendArrivalTotals(db, soFar, progress);
    return std::move(soFar);
  });
}

ArrivalMap LocalClient::arrivalMap(TimeRange clock, std::size_t mostPoints) const {
  requireRawRecords(pipeline(), "The map of arrivals");
  return readers_->read([&](Database& db) { return readArrivalMap(db, clock, mostPoints); });
}

std::int64_t LocalClient::countEntries(const EntryFilter& filter) const {
  return readers_->read([&](Database& db) { return tidemark::countEntries(db, filter); });
}

void LocalClient::entries(const EntryFilter& filter, Order<EntryColumn> order, Page page,
                          const Visitor<Entry>& visit) const {
  readers_->read([&](Database& db) { visitEntries(db, filter, order, page, visit); });
}

void LocalClient::entryIndexRows(const EntryFilter& filter, const Visitor<Entry>& visit) const {
  readers_->read([&](Database& db) {
    visitEntryRows(db, filter, [&](const EntryRow& row) {
      visit({.id = row.id,
             .reason = row.reason,
             .cause = row.cause,
             .eventTime = row.eventTime,
             .arrivedAt = row.arrivedAt});
    });
  });
}

Entry LocalClient::entry(EntryId id) const {
  return readers_->read([&](Database& db) { return entryById(db, id); });
}

std::vector<EntryGroup> LocalClient::groups(const EntryFilter& filter) const {
  return readers_->read([&](Database& db) {
    return PendingGroups(db).groupsOf(filter, storedHealth(db), currentPipeline(db).pipeline);
  });
}

Breakdown LocalClient::entryBreakdown(const EntryFilter& filter, const BreakdownRequest& request,
                                      const Progress& progress) const {
  return readers_->read([&](Database& db) { return breakDown(db, filter, request, progress); });
}

EventSearch LocalClient::events(const EventFilter& filter, std::int64_t limit,
                                const Visitor<CountedEvent>& visit,
                                const Progress& progress) const {
  requireRawRecords(pipeline(), "`events`");
  return readers_->read(
      [&](Database& db) { return visitEvents(db, filter, limit, visit, progress); });
}

Breakdown LocalClient::eventBreakdown(const EventFilter& filter, const BreakdownRequest& request,
                                      const Progress& progress) const {
  requireRawRecords(pipeline(), "`events`");
  return readers_->read([&](Database& db) { return breakDown(db, filter, request, progress); });
}

std::int64_t LocalClient::countProposals() const {
  return readers_->read([](Database& db) { return tidemark::countProposals(db); });
}

void LocalClient::proposals(Page page, const Visitor<Proposal>& visit) const {
  readers_->read([&](Database& db) { visitProposals(db, page, visit); });
}

std::int64_t LocalClient::countAudit(AuditFilter filter) const {
  return readers_->read([&](Database& db) { return tidemark::countAudit(db, filter); });
}

void LocalClient::audit(AuditFilter filter, Page page, const Visitor<AuditRecord>& visit) const {
  readers_->read([&](Database& db) { visitAudit(db, filter, page, visit); });
}

AuditRecord LocalClient::auditRecord(AuditId id) const {
  return readers_->read([&](Database& db) { return auditById(db, id); });
}

std::vector<ResultChange> LocalClient::changesOf(AuditId id) const {
  return readers_->read([&](Database& db) { return changesOfAudit(db, id); });
}

std::vector<TracedCopy> LocalClient::trace(const std::string& eventId) const {
  return readers_->read([&](Database& db) { return traceEvent(db, eventId); });
}

Reconciliation LocalClient::reconcile(const ReconcileRequest& request,
                                      const Progress& progress) const {
  return readers_->read(
      [&](Database& db) { return reconcileStore(db, request, progress, topicOf(db)); });
}

Verification LocalClient::verify(const Progress& progress) const {
  return readers_->read([&](Database& db) { return verifyStore(db, progress); });
}

LatenessAnalysis LocalClient::analyseLateness(const Pipeline& pipeline,
                                              const AnalysisPlan& plan) const {
  requireRawRecords(this->pipeline(), "`advise`");
  return readers_->read([&](Database& db) { return analyseStore(db, pipeline, plan); });
}

void LocalClient::backUp(const std::filesystem::path& to, const Progress& progress) const {
  backUpStore(readers_->path(), to, progress);
}

}  // namespace tidemark
