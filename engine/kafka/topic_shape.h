#pragma once

#include <algorithm>

#include "engine/config/topic_list.h"
#include "engine/kafka/kafka_client.h"

namespace tidemark {

// Questions about all the topics of a TopicList. Where the topics differ in size, some numbers
// stand for no partition, and their offset is 0.
class TopicShape {
 public:
  TopicShape() = default;
  // Asks how many partitions each topic has.
  TopicShape(const TopicList& topics, const std::function<PartitionId(const std::string&)>& count)
      : topics_(topics) {
    for (const std::string& name : topics.names()) counts_.push_back(count(name));
  }

  // The partitions' numbers are all below this.
  [[nodiscard]] PartitionId numbers() const {
    return counts_.empty() ? 0 : std::ranges::max(counts_) * topics_.size();
  }
  [[nodiscard]] bool has(PartitionId number) const {
    return !counts_.empty() && topics_.partitionOf(number) < counts_[number % topics_.size()];
  }
  [[nodiscard]] Offsets gather(
      const std::function<Offsets(const std::string&, PartitionId)>& ask) const {
    Offsets all(numbers());
    for (PartitionId topic = 0; topic < std::ssize(counts_); ++topic) {
      for (PartitionId partition = 0;
           const std::int64_t offset : ask(topics_.names()[topic], counts_[topic])) {
        all[topics_.numberOf(topic, partition++)] = offset;
      }
    }
    return all;
  }
  bool operator==(const TopicShape& other) const { return counts_ == other.counts_; }

 private:
  TopicList topics_;
  std::vector<PartitionId> counts_;
};

[[nodiscard]] inline TopicShape shapeOf(KafkaClient& client, const TopicList& topics) {
  return {topics, std::bind_front(&KafkaClient::partitionsOf, &client)};
}

}  // namespace tidemark
