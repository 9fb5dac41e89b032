#pragma once

#include <absl/container/flat_hash_map.h>

#include <map>

#include "engine/domain/window_grid.h"
#include "engine/flink/job_item.h"
#include "engine/flink/job_plan.h"
#include "engine/flink/message_text.h"

namespace tidemark {

// One subtask of the job's last operator: gives each item its fate, and writes the messages for
// the store. It keeps only what has changed since the last checkpoint. Flink keeps the rest.
class JobCounter {
 public:
  struct Subtask {
    std::string job;
    std::int32_t index = 0;
    std::int32_t parallelism = 1;
    Duration checkpointEvery{};
  };
  // What a checkpoint holds of it. Flink's watermark starts again after a failover, and would
  // reopen windows without these.
  struct Frontier {
    std::int64_t checkpoint = 0;
    Time watermark = kDistantPast;
    Time closed = kDistantPast;
  };
  // What some records add to a window and key.
  struct Change {
    Hash128 route;
    JobTotal added;
  };
  struct Outgoing {
    PartitionId partition = 0;
    std::string text;
  };

  JobCounter(const JobPlan& plan, Subtask subtask, Frontier restored, Time now);

  void add(std::string_view itemBytes);
  void advance(Time watermark);
  [[nodiscard]] const Frontier& frontier() const { return frontier_; }

  [[nodiscard]] std::size_t changeCount() const { return changes_.size(); }
  [[nodiscard]] bool hasChangeToClosedWindow() const {
    return firstChangedEnd_ <= frontier_.closed;
  }
  // Each must be given to send().
  [[nodiscard]] std::vector<Change> takeChanges();
  // `stored` is what it last returned for that window and key, or empty.
  [[nodiscard]] std::string send(Change change, std::string_view stored);
  // After all changes have been sent.
  void finishCheckpoint(std::int64_t checkpoint, Time now);

  [[nodiscard]] bool hasOutgoing() const { return !outgoing_.empty(); }
  // In the order in which they must be written.
  [[nodiscard]] std::vector<Outgoing> takeOutgoing() { return std::exchange(outgoing_, {}); }

 private:
  [[nodiscard]] std::optional<Reason> decide(const JobItem& item);
  void count(const JobItem& item, Window window);
  void hold(const ItemBody& body, Reason reason);
  void notePartition(const JobItem& item);
  void write(std::uint64_t spread, JobMessage message);

  const Subtask subtask_;
  const PartitionId partitions_;
  const Duration allowed_;
  WindowGrid grid_;
  JobMessageText text_;
  Frontier frontier_;
  absl::flat_hash_map<Hash128, JobTotal> changes_;
  Time firstChangedEnd_ = kDistantFuture;
  JobProgress progress_;
  std::map<PartitionId, PartitionProgress> read_;
  Totals event_;  // reused, so that counting does not allocate
  std::vector<Outgoing> outgoing_;
};

}  // namespace tidemark
