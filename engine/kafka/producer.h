#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/config/kafka_settings.h"
#include "engine/domain/record.h"

namespace tidemark {

struct Message {
  std::optional<std::string> key;
  std::optional<std::string> value;  // without one, it is a tombstone
  std::vector<std::pair<std::string, std::string>> headers;
  PartitionId partition = kNoPartition;  // without one, by the key, as Java's clients choose
  std::optional<Time> timestamp;         // without one, now

  [[nodiscard]] std::size_t bytes() const;
};

enum class SendOutcome : std::uint8_t { Unknown, Acknowledged, TooLarge };

// What has become of a message. It must outlive its producer, or the flush that settles it.
struct SendReceipt {
  SendOutcome outcome = SendOutcome::Unknown;
  PartitionId partition = kNoPartition;  // these two once it is acknowledged
  std::int64_t offset = -1;
};

// Where a producer for `cluster` puts a message with this key.
[[nodiscard]] PartitionId partitionOfKey(const Cluster& cluster, std::string_view key,
                                         PartitionId partitions);

// Writes to one topic, in order and without gaps. One thread calls it. What the broker has not
// acknowledged when it is destroyed may or may not be in the topic.
class Producer {
 public:
  // What a broker takes in one batch by default.
  static constexpr std::size_t kUsualBatchBytes = 1'000'000;

  // Throws UsageError for a wrong property. A message of `batchBytes` or more is a batch by itself.
  Producer(const Cluster& cluster, const std::string& topic,
           std::size_t batchBytes = kUsualBatchBytes);
  ~Producer();
  Producer(const Producer&) = delete;
  Producer& operator=(const Producer&) = delete;

  // Each of these throws Error with the cause. After a message has failed, make another producer.

  // Waits until the brokers answer and have the topic, which they may make; up to 15 s.
  [[nodiscard]] PartitionId awaitPartitions();

  // False if too much is on its way already: flush, and send it again.
  [[nodiscard]] bool send(const Message& message, SendReceipt* receipt = nullptr);
  // Whether the broker has acknowledged all that was sent. It is retried for as long as it takes.
  [[nodiscard]] bool flush(Duration timeout);

  [[nodiscard]] std::int64_t acknowledged() const;
  // A sentence on why nothing is acknowledged.
  [[nodiscard]] std::string explainSilence();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tidemark
