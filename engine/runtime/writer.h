#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "engine/api/status.h"
#include "engine/config/setting_history.h"
#include "engine/decisions/plan.h"
#include "engine/decisions/request.h"
#include "engine/format/decoder.h"
#include "engine/health/volume_watch.h"
#include "engine/runtime/job_follower.h"
#include "engine/source/source.h"
#include "engine/store/journal.h"
#include "engine/store/store_ledger.h"
#include "engine/windowing/engine.h"

namespace tidemark {

// The engine and the one connection that writes to its store. All that goes into the engine goes
// into the journal too, and one commit holds both, with the results and the source's position.
// After any failure but a Refusal it must be destroyed, which drops what was not committed.
class Writer {
 public:
  // The caller holds the writer's lock. `pipeline` is for a store that does not exist yet.
  Writer(const std::filesystem::path& store, const Pipeline& pipeline,
         const Progress& migrating = {});

  [[nodiscard]] const std::shared_ptr<const VersionedPipeline>& pipeline() const {
    return pipeline_;
  }
  [[nodiscard]] const Engine& engine() const { return engine_; }
  [[nodiscard]] Database& database() { return *db_; }

  // Returns what changed, if anything did. Throws UsageError if the store cannot take it.
  std::string changePipeline(Pipeline wanted, const std::string& by, const std::string& why,
                             const std::optional<std::string>& request = {});
  void rememberSettings(const SettingHistory& history);
  // Returns how many it took. That is fewer than `count` if the engine has no room for the next, or
  // if its state has grown by much, so that the caller can check its limits. It is more if that
  // would end in the middle of a message.
  std::size_t ingest(const Delivery& delivery, std::size_t first, std::size_t count);
  // Applies what follows its records.
  void finish(const Delivery& delivery);
  void endInput();
  // For what is no decision.
  void audit(Action action, const std::string& by, const std::string& note);
  // Commits it. A request that was applied before is not applied again. While it works on very many
  // entries, it calls `pause` to let records in.
  AuditId decide(const Request& request, const std::function<void()>& pause = {});
  // On Flink: applies and commits each decision whose duplicate checks the job has answered.
  void applyAnswered();
  // Only on Flink.
  [[nodiscard]] JobFollower& job() { return *job_; }
  // After a failure in the middle of a delivery: drops what was not committed, and stores why.
  void abandon(const Error& error);

  [[nodiscard]] bool hasUncommitted() const { return db_->inTransaction(); }
  // Stored with the next commit, which fills in its own times.
  [[nodiscard]] RunReport& report() { return report_; }
  void commit();

 private:
  void begin();
  [[nodiscard]] Plan plan(const Request& request, const std::function<void()>& pause);
  void checkBeforeCommit();
  [[nodiscard]] bool hasRoomForMessage(const Batch& batch, std::size_t first) const;
  void apply(const TopicIncident& incident);
  AuditId apply(const Request& request, Plan planned, const std::optional<Pipeline>& wanted);
  void apply(const SourceUpdate& update);
  void apply(Tick tick) { engine_.tick(tick.time); }
  void apply(EndOfInput /*end*/) { endInput(); }
  void apply(const JobMessages& read) { job_->take(read); }
  void journal(BlockKind kind, AuditId audit = 0);

  std::unique_ptr<Database> db_;
  std::shared_ptr<const VersionedPipeline> pipeline_;
  StoreLedger ledger_;
  Engine engine_;
  VolumeWatch volumes_;
  std::optional<JobFollower> job_;
  RunReport report_;
  std::vector<Fate> fates_;
  std::shared_ptr<const SourceInfo> source_;  // of the records that are being ingested
  std::optional<Decoder> decoder_;            // of that source, once it has had an entry
};

}  // namespace tidemark
