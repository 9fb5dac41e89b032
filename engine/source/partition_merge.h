#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <queue>
#include <vector>

#include "engine/domain/batch.h"
#include "engine/source/source.h"

namespace tidemark {

// What a store has of the topics of a TopicList, however it read each; no partitions if it has
// nothing.
[[nodiscard]] TopicPosition storedOffsets(const std::vector<StoredSource>& stored,
                                          const std::string& topic);

// Puts the records of a topic, or of a dump of one, in the order of replay, and decides their
// arrivals. It asks for records only when it cannot go on without, so it holds about one chunk for
// each partition. The outcome does not depend on where chunks end, or on restarts.
//
//   for (each partition) merge.open(partition);
//   while (true) {
//     if (const auto wanted = merge.advance(readAt)) {
//       if (auto chunk = read(*wanted)) merge.add(chunk); else merge.close(*wanted);
//     } else if (merge.hasRecords()) deliver(merge.take());
//     else break;
//   }
class PartitionMerge {
 public:
  // `source.id` must be the store's highest, as the latest position of a topic is the one in force.
  PartitionMerge(SourceInfo source, TopicPosition start, std::optional<Time> clock,
                 Duration maxFuture);

  // The partition has records to come, and the others wait for it. It may have been closed before.
  void open(PartitionId partition);
  // Some decoded records of one open partition, with the payloads' own arrivals. Those that the
  // store holds are skipped. Throws TopicReplaced if one is not what it holds.
  void add(const std::shared_ptr<Batch>& chunk);
  void close(PartitionId partition);

  // Merges until it needs more of a partition, which it returns, or a batch is full, or all is
  // merged. `readAt` is the time of reading.
  [[nodiscard]] std::optional<PartitionId> advance(Time readAt);
  [[nodiscard]] bool hasRecords() const { return !batch_->raw.empty() && midMessage_ == nullptr; }
  [[nodiscard]] bool isFull() const;
  // All that was merged since the last one; not yet prepared for the journal.
  [[nodiscard]] Delivery take();

  // As PartitionMark's, for a partition whose records are all merged.
  void skipTo(PartitionId partition, std::int64_t offset);
  void jumpTo(PartitionId partition, std::int64_t offset);
  // Nothing that comes later arrives before this.
  void noteTick(Time time) { clock_ = std::max(clock_, std::optional(time)); }

  // After all that is merged.
  [[nodiscard]] const TopicPosition& position() const { return position_; }
  [[nodiscard]] std::optional<Time> clock() const { return clock_; }
  [[nodiscard]] std::int64_t skipped() const { return skipped_; }

 private:
  // Records that follow one another in a chunk.
  struct Run {
    std::shared_ptr<Batch> chunk;
    std::size_t at = 0;
    std::size_t end = 0;
    bool inBatch = false;  // its chunk is one of the parts of the batch being made
  };
  struct Lane {
    PartitionId partition = 0;
    PartitionMark added;  // what is stored, and all that was added since
    std::deque<Run> runs;
    bool open = false;
    bool listed = false;  // among the heads, or the undecided
  };
  struct Head {
    Time arrival;  // kDistantPast if it arrives with the one before it
    PartitionId partition = 0;
    Lane* lane = nullptr;

    bool operator<(const Head& other) const {
      return std::tie(other.arrival, other.partition) < std::tie(arrival, partition);
    }
  };

  // Nothing if that depends on records that are yet to be added.
  [[nodiscard]] std::optional<Time> arrivalOfFirst(const Lane& lane, Time readAt);
  [[nodiscard]] std::optional<bool> isWild(const Lane& lane, Time arrival, Time readAt) const;
  void moveFirst(Lane& lane, Time arrival, Time readAt);
  void startBatch();

  std::shared_ptr<const SourceInfo> source_;
  TopicPosition position_;
  std::optional<Time> clock_;
  Duration maxFuture_;
  std::map<PartitionId, Lane> lanes_;
  std::priority_queue<Head> heads_;
  std::vector<Lane*> undecided_;
  Lane* midMessage_ = nullptr;  // whose next record is an item of the message that was merged last
  std::unique_ptr<Batch> batch_;
  TopicPosition beforeBatch_;
  std::size_t batchBytes_ = 0;
  std::int64_t merged_ = 0;
  std::int64_t skipped_ = 0;
};

}  // namespace tidemark
