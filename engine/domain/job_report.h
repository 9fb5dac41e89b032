#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <tuple>

#include "engine/base/time.h"

namespace tidemark {

// What a run says of the Flink job that it follows. Times are on the wall clock.
struct JobReport {
  std::string id;  // empty until it has been heard
  std::int32_t parallelism = 0;
  std::int64_t checkpoint = 0;  // the latest that all its subtasks have reported
  Duration checkpointEvery{};
  Time heardAt;               // from the slowest subtask; if never, when the run began
  Duration overdue{};         // its next checkpoint, when the job's topic was last read to its end
  std::int64_t unread = 0;    // of its messages
  std::string otherSettings;  // where its pipeline is an earlier one than the store's
  std::int64_t unanswered = 0;  // entries that wait for its duplicate check
  std::optional<Time> askedAt;  // of the oldest of those
  std::string sendingProblem;   // why they cannot be sent
  std::optional<Time> faultAt;  // of the latest message that was missing or could not be used
  std::string fault;

  static auto packed(auto& self) {
    return std::tie(self.id, self.parallelism, self.checkpoint, self.checkpointEvery, self.heardAt,
                    self.overdue, self.unread, self.otherSettings, self.unanswered, self.askedAt,
                    self.sendingProblem, self.faultAt, self.fault);
  }
};

}  // namespace tidemark
