#pragma once

#include <map>

#include "engine/domain/job_position.h"
#include "engine/format/decoder.h"
#include "engine/health/volume_watch.h"
#include "engine/source/source.h"
#include "engine/store/store_ledger.h"
#include "engine/windowing/engine.h"

namespace tidemark {

// The writer's part on Flink: gives a job's messages to the engine. It checks that each subtask's
// checkpoints follow one another, so that no message is missed unnoticed, and none is taken twice.
class JobFollower {
 public:
  JobFollower(Database& db, StoreLedger& ledger, Engine& engine, VolumeWatch& volumes);

  // Inside the writer's transaction. Throws UsageError if the job has a pipeline that the store has
  // never had, and Error if it has gone back to an earlier checkpoint.
  void take(const JobMessages& read);

  // All but what only the source knows. `pipelineVersion` is the store's.
  [[nodiscard]] JobReport report(std::int64_t pipelineVersion);
  [[nodiscard]] const JobPosition& position() const { return position_; }
  // As Decoder::asJson(), of the record that is being held.
  [[nodiscard]] std::optional<std::string> asJson(const RawRecord& raw) {
    return holding_->decoder->asJson(raw);
  }

 private:
  // How the records of a stretch are read.
  struct Reading {
    SourceInfo source;
    std::unique_ptr<Decoder> decoder;
  };

  void take(const JobMessage& message, const SchemaSet& schemas);
  void start(const JobMessage& message, const JobStart& start);
  [[nodiscard]] std::size_t stretchOf(const JobStart& start);
  void followChain(const JobMessage& message, SubtaskMark& mark, std::int64_t after);
  void take(const JobMessage& message, const JobTotal& total);
  void take(const SubtaskMark& mark, const JobHeld& held, const SchemaSet& schemas);
  void take(SubtaskMark& mark, const JobProgress& progress);
  void followSlowest();
  void noteFault(const JobMessage& message, std::string_view fault);

  Database& db_;
  StoreLedger& ledger_;
  Engine& engine_;
  VolumeWatch& volumes_;
  JobPosition position_;
  std::map<std::size_t, Reading> readings_;  // by stretch
  Reading* holding_ = nullptr;
  TextArena text_;
  // The job's and the store's. To compare them takes too long for each report.
  std::pair<std::int64_t, std::int64_t> comparedVersions_;
  std::string otherSettings_;
};

}  // namespace tidemark
