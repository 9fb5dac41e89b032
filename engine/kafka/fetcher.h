#pragma once

#include <memory>
#include <vector>

#include "engine/domain/batch.h"
#include "engine/kafka/kafka_client.h"

namespace tidemark {

// A fetch failed, and may succeed if it is begun again: the broker no longer has the offset that
// was asked for, say, or a batch was damaged on the way.
class FetchReset : public Error {
 public:
  using Error::Error;
};

// Reads a topic's partitions apart from one another, in no consumer group. Each has a bounded
// queue, so one that is ahead waits in the broker. One thread calls it.
class Fetcher {
 public:
  // `partitions` is how many will share its memory.
  Fetcher(const Cluster& cluster, const std::string& topic, PartitionId partitions);
  ~Fetcher() { stopAll(); }
  Fetcher(const Fetcher&) = delete;
  Fetcher& operator=(const Fetcher&) = delete;

  // Before starting more partitions than it knows of. Throws Error if the brokers do not answer.
  void learnPartitions(PartitionId partitions);

  // The partitions from 0 up to this are started.
  [[nodiscard]] PartitionId started() const { return static_cast<PartitionId>(lanes_.size()); }
  void startNext(std::int64_t offset);
  void stopAll();

  // No record before this is left to fetch.
  [[nodiscard]] std::int64_t reached(PartitionId partition) const {
    return lanes_[partition].reached;
  }
  // Raw records before `end`, or null if none came. Throws FetchReset, or Error.
  [[nodiscard]] std::unique_ptr<Batch> fetch(PartitionId partition, std::int64_t end,
                                             Duration timeout);

 private:
  struct Lane {
    OwnedQueue queue;
    std::int64_t reached = 0;
    OwnedMessage beyondEnd;  // kept for a later end
  };

  [[nodiscard]] OwnedMessage nextRecord(Lane& lane, std::int64_t end, Duration timeout);
  void wakeIfStarved(PartitionId partition);
  [[noreturn]] void fail(const rd_kafka_message_t& message) const;

  std::string name_;
  PartitionId partitionsKnown_;
  bool tookSinceWaking_ = false;
  std::chrono::steady_clock::time_point wokeAt_;
  std::size_t chunkBytes_;
  KafkaClient client_;
  OwnedTopic topic_;
  std::vector<Lane> lanes_;
};

}  // namespace tidemark
