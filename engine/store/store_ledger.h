#pragma once

#include <absl/container/flat_hash_map.h>

#include <set>

#include "engine/domain/ledger.h"
#include "engine/store/ids/id_archive.h"
#include "engine/store/metric_table.h"
#include "engine/store/quarantine/entry_index.h"
#include "engine/store/quarantine/pending_groups.h"
#include "engine/store/retention.h"
#include "engine/store/revision_table.h"
#include "engine/store/time_bucket_tables.h"

namespace tidemark {

// The engine's ledger, in a store. Writing needs the writer's connection with a transaction open;
// an engine that is only asked questions, as in a preview, can have any connection.
class StoreLedger : public EngineOutput, public StateBackend, public History {
 public:
  explicit StoreLedger(Database& db)
      : db_(db), ids_(db), groups_(db), payloads_(db), retention_(db, ids_), metrics_(db) {}

  // Where the records that the engine is given next come from.
  void setOrigin(SourceId source, std::int64_t pipelineVersion);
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
  void markChanged(EntryId entry) { staleIndexBlocks_.insert(indexBlockOf(entry)); }

  void publish(const Revision& revision) override;
  std::optional<Revision> latest(const WindowKey& windowKey) override;

  void quarantine(const Record& record, const RawRecord& raw, const Hold& hold) override;
  std::map<Window, Backlog> backlog() override { return groups_.backlog(); }
  std::vector<HeldEvent> tooLate(Window window) override;
  void recordRun(ScheduledRun run) override;
  std::vector<HeldEvent> applied(const Key& key, TimeRange eventTime) override;

  void addDistinctValues(DistinctId id, Time bucket, const Key& key,
                         std::span<const DistinctValue> occurrences) override {
    insertDistinctValues(db_, id, bucket, key, occurrences);
  }
  std::vector<DistinctValue> occurrences(DistinctId id, Time bucket, const Key& key) override {
    return distinctValuesIn(db_, id, bucket, key);
  }
  void addSession(Time bucket, const Key& key, const CountedSession& session) override {
    insertSession(db_, bucket, key, session);
  }
  std::vector<CountedSession> sessions(Time bucket, const Key& key) override {
    return sessionsOn(db_, bucket, key);
  }

  void logIds(Window window, std::span<const HashedId> ids) override { ids_.logOpen(window, ids); }
  void readOpenIds(const IdArchive::IdsVisitor& take) override { ids_.readOpen(take); }
  void archiveIds(Window window, std::span<const HashedId> ids) override {
    ids_.archive(window, ids);
  }
  void addClosedId(Window window, const HashedId& id) override { ids_.addLate(window, id); }
  std::optional<HashedId> findClosedId(Window window, const HashedId& id) override {
    return ids_.findClosed(window, id);
  }

  void addSample(const HealthSample& sample) override;

  Checkpoint loadCheckpoint() override;
  void saveHealth(const Health& health) override;
  void saveWindows(const std::string& states, bool replacing) override;

 private:
  void writeRevisions();

  Database& db_;
  IdArchive ids_;
  PendingGroups groups_;
  PayloadWriter payloads_;
  std::set<std::int64_t> staleIndexBlocks_;
  Retention retention_;
  MetricWriter metrics_;
  // The first `unwrittenCount_` are not in the table yet. The rest keep their keys' memory.
  std::vector<Revision> unwritten_ = std::vector<Revision>(kRevisionsAtOnce);
  std::size_t unwrittenCount_ = 0;
  // A window and key may have many revisions in one commit, and only the last needs writing as its
  // latest.
  absl::flat_hash_map<WindowKey, NewLatest> newLatest_;
  SourceId source_ = 0;
  std::int64_t pipelineVersion_ = 0;
  Pipeline pipeline_;
};

}  // namespace tidemark
