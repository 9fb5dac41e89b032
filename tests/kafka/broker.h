#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "engine/kafka/kafka_client.h"
#include "engine/kafka/producer.h"

// The real broker that scripts/kafka runs in TIDEMARK_KAFKA_DIR. Whatever fails throws Error.

namespace tidemark::test {

[[nodiscard]] bool hasBroker();
[[nodiscard]] std::string brokerPath(const std::string& name);
// The line in one of its files: "address", "password".
[[nodiscard]] std::string brokerFact(const std::string& name);
// Only for suites whose name ends in Outage, which run alone.
void stopBroker();
void startBroker();

// Waits up to a minute, which only a failing test takes.
[[nodiscard]] bool eventually(const std::function<bool()>& holds);

// An address on this machine that is kept for as long as this lives, and refuses connections.
class DeadAddress {
 public:
  DeadAddress();
  ~DeadAddress();
  DeadAddress(const DeadAddress&) = delete;
  DeadAddress& operator=(const DeadAddress&) = delete;

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  int socket_;
  std::string text_;
};

// A new topic with a name of its own.
class TestTopic {
 public:
  explicit TestTopic(PartitionId partitions, Properties settings = {});

  [[nodiscard]] const std::string& name() const { return name_; }

  // Returns once the broker has them.
  void send(const std::vector<Message>& messages);
  // What is committed, one partition after another.
  [[nodiscard]] std::vector<Message> readAll();

  void growTo(PartitionId partitions);
  // As retention does.
  void deleteBefore(PartitionId partition, std::int64_t offset);
  void makeAgain();
  // From now on anyone may do anything with it but read. It must not be empty.
  void denyReading();

  [[nodiscard]] std::int64_t committedBy(const std::string& group, PartitionId partition) const;

 private:
  void create();
  void awaitPartitions();
  void administer(const std::function<void(rd_kafka_t*, rd_kafka_queue_t*)>& request);

  std::string name_;
  PartitionId partitions_;
  Properties settings_;
  KafkaClient admin_;
  std::unique_ptr<Producer> producer_;
};

// A producer that is in a transaction from its first record until commit() or abort().
class Transactions {
 public:
  explicit Transactions(const TestTopic& topic);

  void send(PartitionId partition, std::string payload);
  void commit();
  void abort();

 private:
  KafkaClient client_;
  OwnedTopic topic_;
  bool open_ = false;
};

}  // namespace tidemark::test
