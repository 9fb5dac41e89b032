#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "engine/domain/batch.h"

namespace tidemark {

// All that the job's subtasks need, worked out where the job is submitted: a TaskManager has
// neither the pipeline's files nor its environment.
struct JobPlan {
  Pipeline pipeline;  // with the values of ${NAME} in [source]
  Dialect dialect;
  PartitionId partitions = 1;  // of flink.topic

  [[nodiscard]] std::string toBytes() const;
  [[nodiscard]] static JobPlan fromBytes(std::string_view bytes);
};

// With the value of each ${NAME} in its place.
[[nodiscard]] SourceSettings withEnvironmentIn(SourceSettings source);

// Throws UsageError if the pipeline does not run on Flink, does not fit the topic's first records,
// or is none that its store has had. A job that `resumes` from a checkpoint is past those records.
[[nodiscard]] JobPlan planJob(const std::filesystem::path& config,
                              const std::vector<std::string>& overrides, bool resumes);

// Throws UsageError if flink.topic has a later checkpoint than the one that the job goes on from,
// which is 0 for none. The job would then send some records again.
void checkJobCanGoOn(const JobPlan& plan, std::int64_t checkpoint);

}  // namespace tidemark
