#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "engine/domain/batch.h"

namespace tidemark {

// What one partition of the job's topic has brought from one subtask.
struct SubtaskMark {
  bool started = false;  // so its messages can be taken
  std::int64_t checkpoint = 0;
  std::optional<Time> watermark;
  std::optional<Time> closed;
  Time heardAt;
  std::size_t stretch = 0;  // the index of the one that it is in

  static auto packed(auto& self) {
    return std::tie(self.started, self.checkpoint, self.watermark, self.closed, self.heardAt,
                    self.stretch);
  }
};

// The records that the job has read in one way.
struct JobStretch {
  std::int64_t after = 0;  // the checkpoint that it began from
  std::int64_t pipelineVersion = 0;
  Conventions conventions;
  SourceId source = 0;  // that its entries are filed under
  // The offset after its last record, by partition of the source. 0 if there has been none.
  std::vector<std::int64_t> ends;

  static auto packed(auto& self) {
    return std::tie(self.after, self.pipelineVersion, self.conventions, self.source, self.ends);
  }
};

// How far a store has followed its Flink job.
struct JobPosition {
  std::string job;
  Duration checkpointEvery{};
  PartitionId firstPartitions = 0;              // that the job's topic had at the beginning
  std::vector<std::vector<SubtaskMark>> marks;  // by partition of that topic, then by subtask
  std::vector<JobStretch> stretches;            // oldest first
  std::vector<std::optional<std::int64_t>>
      starts;                   // the job's first offset in each of the source's
  std::optional<Time> faultAt;  // see JobReport
  std::string fault;

  // Whether each partition has brought the same checkpoint from each subtask.
  [[nodiscard]] bool isBetweenCheckpoints() const {
    return std::ranges::all_of(marks, [this](const std::vector<SubtaskMark>& ofPartition) {
      return !ofPartition.empty() &&
             std::ranges::all_of(ofPartition, [this](const SubtaskMark& mark) {
               return mark.checkpoint == marks.front().front().checkpoint;
             });
    });
  }
  // The same as JobStretch::ends, of all of them.
  [[nodiscard]] std::vector<std::int64_t> ends() const {
    std::vector<std::int64_t> all;
    for (const JobStretch& stretch : stretches) {
      all.resize(std::max(all.size(), stretch.ends.size()));
      for (std::size_t at = 0; at < stretch.ends.size(); ++at)
        all[at] = std::max(all[at], stretch.ends[at]);
    }
    return all;
  }
  static auto packed(auto& self) {
    return std::tie(self.job, self.checkpointEvery, self.firstPartitions, self.marks,
                    self.stretches, self.starts, self.faultAt, self.fault);
  }
};

}  // namespace tidemark
