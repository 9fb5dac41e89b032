#pragma once

#include <optional>
#include <vector>

#include "engine/kafka/kafka_client.h"
#include "engine/kafka/producer.h"
#include "engine/sink/output.h"

namespace tidemark {

// Messages that are written together. After a failure it remembers which of them got through.
class MessageRun {
 public:
  struct Item {
    Message message;
    std::int64_t id = 0;  // of its revision or entry; 0 if it has none
    SendReceipt receipt;
    bool isGivenUp = false;
  };

  void add(Message message, std::int64_t id = 0) {
    bytes_ += message.bytes();
    items_.push_back({std::move(message), id});
  }
  [[nodiscard]] bool isFull() const {
    return items_.size() >= kMostMessages || bytes_ >= kMostBytes;
  }
  [[nodiscard]] std::vector<Item>& items() { return items_; }

  static constexpr std::size_t kMostMessages = 10'000;

 private:
  static constexpr std::size_t kMostBytes = std::size_t{16} << 20;

  std::vector<Item> items_;
  std::size_t bytes_ = 0;
};

// Writes to one topic of the sink, and answers questions about it.
class TopicWriter {
 public:
  // Throws UsageError for a wrong property.
  TopicWriter(Cluster cluster, std::string topic);

  [[nodiscard]] const Cluster& cluster() const { return cluster_; }
  [[nodiscard]] const std::string& topic() const { return topic_; }
  [[nodiscard]] KafkaClient& observer() { return observer_; }
  // A topic that is missing is made, if the cluster makes topics on first use.
  [[nodiscard]] PartitionId partitions();
  // The next messages go by what the topic is now.
  void reconnect() { producer_.reset(); }

  // Returns once each message is acknowledged or given up. `noun` says what an id counts: "Entry".
  void write(MessageRun& run, Publishing& publishing, std::string_view noun);

 private:
  [[nodiscard]] Producer& producer();
  void sendAll(MessageRun& run, Publishing& publishing);
  void awaitAcknowledgements(Publishing& publishing);
  // Whether that was the cause of the failure.
  bool adaptToTooLarge(MessageRun& run);

  const Cluster cluster_;
  const std::string topic_;
  KafkaClient observer_;
  std::size_t batchBytes_ = Producer::kUsualBatchBytes;
  std::optional<Producer> producer_;
};

}  // namespace tidemark
