#pragma once

#include <memory>
#include <vector>

#include "engine/domain/batch.h"
#include "engine/kafka/kafka_client.h"
#include "engine/kafka/topic_shape.h"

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
  // The partitions of `shape` share its memory.
  Fetcher(const Cluster& cluster, TopicList topics, TopicShape shape);
  ~Fetcher() { stopAll(); }
  Fetcher(const Fetcher&) = delete;
  Fetcher& operator=(const Fetcher&) = delete;

  // Before starting more partitions than it knows of. Throws Error if the brokers do not answer.
  void learnPartitions(const TopicShape& shape);
  [[nodiscard]] const TopicShape& shape() const { return shape_; }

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
  [[nodiscard]] rd_kafka_topic_t* handleOf(PartitionId partition) const {
    return handles_[partition % topics_.size()].get();
  }

  TopicList topics_;
  TopicShape shape_;
  bool tookSinceWaking_ = false;
  std::chrono::steady_clock::time_point wokeAt_;
  std::size_t chunkBytes_;
  KafkaClient client_;
  std::vector<OwnedTopic> handles_;  // by topic
  std::vector<Lane> lanes_;
};

}  // namespace tidemark
