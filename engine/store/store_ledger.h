#pragma once

#include "engine/domain/ledger.h"
#include "engine/store/ids/id_archive.h"
#include "engine/store/quarantine/entry_writer.h"
#include "engine/store/quarantine/pending_groups.h"
#include "engine/store/quarantine/staged_entries.h"
#include "engine/store/results/latest_writer.h"
#include "engine/store/results/metric_table.h"
#include "engine/store/results/revision_table.h"
#include "engine/store/results/revision_writer.h"
#include "engine/store/retention.h"
#include "engine/store/time_bucket_tables.h"

namespace tidemark {

// The engine's ledger, in a store. Writing needs the writer's connection with a transaction open;
// an engine that is only asked questions, as in a preview, can have any connection.
class StoreLedger : public EngineOutput, public StateBackend, public History {
 public:
  explicit StoreLedger(Database& db)
      : db_(db),
        texts_(db),
        revisions_(db),
        latest_(db),
        metrics_(db),
        entries_(db, texts_),
        groups_(db),
        ids_(db),
        retention_(db, ids_) {}

  // Where the records that the engine is given next come from.
  void setOrigin(SourceId source, std::int64_t pipelineVersion);
  // An entry's payload is the JSON that this gives for its record, if it gives any.
  void showPayloadsWith(std::function<std::optional<std::string>(const RawRecord&)> asJson) {
    asJson_ = std::move(asJson);
  }
  // The metric of results that have no revision yet.
  void usePipeline(const Pipeline& pipeline) {
    pipeline_ = pipeline;
    metrics_.useName(pipeline.name);
    groups_.useUnits(Units(pipeline));
  }
  // Writes what was held back to be written once, and deletes what has expired. Call it before each
  // commit, after the engine has saved.
  void flush();
  [[nodiscard]] PendingGroups& groups() { return groups_; }
  [[nodiscard]] StagedEntries stageEntries(std::span<const EntryChange> changes,
                                           const PackedList<NewReading>& readings,
                                           const std::function<void()>& pause = {});
  void acceptEntries(StagedEntries& staged, std::span<const EntryChange> changes, AuditId decision,
                     const ReadUnder& under = {});

  void publish(const Revision& revision, std::int64_t& keyNumber) override;
  LastRevision latest(const WindowKey& windowKey) override;

  void quarantine(const Record& record, const RawRecord& raw, const Hold& hold) override;
  std::map<Window, Backlog> backlog() override;
  void visitTooLate(Time firstEnd, Time lastEnd,
                    const std::function<void(const HeldEvent&)>& visit) override;
  void recordRun(ScheduledRun run) override;
  std::vector<HeldEvent> applied(const Key& key, TimeRange eventTime) override {
    return appliedEvents(db_, key, eventTime);
  }

  void addDistinctValues(DistinctId id, Time bucket, const Key& key,
                         std::span<const DistinctValue> occurrences) override {
    insertDistinctValues(db_, id, bucket, key, occurrences);
  }
  std::vector<DistinctValue> occurrences(DistinctId id, Time bucket, const Key& key) override {
    return distinctValuesIn(db_, id, bucket, key);
  }
  void dropDistinctValues(DistinctId id, Time bucket, const Key& key) override {
    deleteDistinctValues(db_, id, bucket, key);
  }
  void dropSession(Time bucket, const Key& key, Time start) override {
    deleteSession(db_, bucket, key, start);
  }
  void addSession(Time bucket, const Key& key, const CountedSession& session) override {
    insertSession(db_, bucket, key, session);
  }
  std::vector<CountedSession> sessions(Time bucket, const Key& key) override {
    return sessionsOn(db_, bucket, key);
  }

  void logIds(Time windowEnd, std::span<const HashedId> ids) override {
    ids_.logOpen(windowEnd, ids);
  }
  void readOpenIds(const IdVisitor& take) override { ids_.readOpen(take); }
  void archiveIds(Time windowEnd, std::span<const HashedId> ids) override {
    ids_.archive(windowEnd, ids);
  }
  void addClosedId(Time windowEnd, const HashedId& id) override { ids_.addLate(windowEnd, id); }
  std::optional<HashedId> findClosedId(Time windowEnd, const HashedId& id) override {
    return ids_.findClosed(windowEnd, id);
  }
  void readClosedPrefixes(Time after, Time upTo, const PrefixVisitor& take) override {
    ids_.readPrefixes(after, upTo, take);
  }

  void addSample(const HealthSample& sample) override;

  Checkpoint loadCheckpoint() override;
  void saveHealth(const Health& health) override;
  void saveWindows(const std::string& states) override;
  void dropSavedWindows() override;
  void saveJobShares(const std::vector<JobShare>& all) override;

 private:
  Database& db_;
  TextTable texts_;
  RevisionWriter revisions_;
  LatestWriter latest_;
  MetricWriter metrics_;
  EntryWriter entries_;
  PendingGroups groups_;
  IdArchive ids_;
  Retention retention_;
  Pipeline pipeline_;
  // Of the latest entry. They are reused, so that a flood of entries does not allocate.
  EntryRow row_;
  EntryDetails details_;
  std::function<std::optional<std::string>(const RawRecord&)> asJson_;
};

}  // namespace tidemark
