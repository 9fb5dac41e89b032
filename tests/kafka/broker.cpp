#include "tests/kafka/broker.h"

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <random>
#include <thread>

#include "engine/base/text.h"
#include "engine/kafka/topic_link.h"
#include "engine/kafka/topics.h"
#include "tests/support/scratch.h"

namespace tidemark::test {
namespace {

constexpr int kLongWait = 60'000;  // milliseconds

const char* brokerFolder() {
  return std::getenv("TIDEMARK_KAFKA_DIR");  // NOLINT(concurrency-mt-unsafe)
}

void runBrokerScript(const std::string& words) {
  const std::string command = "'" TIDEMARK_KAFKA_SCRIPT "' " + words + " >/dev/null";
  // NOLINTNEXTLINE(concurrency-mt-unsafe)
  if (std::system(command.c_str()) != 0) throw Error("scripts/kafka {} failed.", words);
}

Cluster testCluster() {
  return {brokerFact("address")};
}

std::string uniqueName() {
  std::random_device random;
  return fmt::format("test-{:08x}{:08x}", random(), random());
}

void require(rd_kafka_error_t* outcome) {
  const Owned<rd_kafka_error_t, rd_kafka_error_destroy> error(outcome);
  if (error) throw Error("{}", rd_kafka_error_string(error.get()));
}

void require(rd_kafka_resp_err_t code) {
  if (code != RD_KAFKA_RESP_ERR_NO_ERROR) throw Error("{}", rd_kafka_err2str(code));
}

std::optional<std::string> textAt(const void* data, std::size_t size) {
  if (data == nullptr) return std::nullopt;
  return std::string(static_cast<const char*>(data), size);
}

Message messageOf(const rd_kafka_message_t& read) {
  Message message{.key = textAt(read.key, read.key_len),
                  .value = textAt(read.payload, read.len),
                  .partition = read.partition,
                  .timestamp = fromMillis(rd_kafka_message_timestamp(&read, nullptr))};
  rd_kafka_headers_t* headers = nullptr;
  if (rd_kafka_message_headers(&read, &headers) != RD_KAFKA_RESP_ERR_NO_ERROR) return message;
  const char* name = nullptr;
  const void* value = nullptr;
  std::size_t size = 0;
  for (std::size_t at = 0; rd_kafka_header_get_all(headers, at, &name, &value, &size) == 0; ++at) {
    message.headers.emplace_back(name, textAt(value, size).value_or(""));
  }
  return message;
}

}  // namespace

bool hasBroker() {
  return brokerFolder() != nullptr;
}

std::string brokerPath(const std::string& name) {
  return std::filesystem::path(hasBroker() ? brokerFolder() : "") / name;
}

std::string brokerFact(const std::string& name) {
  return std::string(trimmed(contentOf(brokerPath(name))));
}

void stopBroker() {
  runBrokerScript("stop --keep");
}

void startBroker() {
  runBrokerScript("start");
}

bool eventually(const std::function<bool()>& holds) {
  const auto deadline = std::chrono::steady_clock::now() + Duration(kLongWait);
  while (!holds()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(Duration(100));
  }
  return true;
}

DeadAddress::DeadAddress() : socket_(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  auto* any = reinterpret_cast<sockaddr*>(&address);
  if (::bind(socket_, any, size) != 0 || ::getsockname(socket_, any, &size) != 0) {
    throw Error("Cannot take a port.");
  }
  text_ = fmt::format("127.0.0.1:{}", ntohs(address.sin_port));
}

DeadAddress::~DeadAddress() {
  ::close(socket_);
}

TestTopic::TestTopic(PartitionId partitions, Properties settings)
    : name_(uniqueName()),
      partitions_(partitions),
      settings_(std::move(settings)),
      admin_(testCluster(), observingRole()) {
  create();
}

void TestTopic::create() {
  const Owned<rd_kafka_NewTopic_t, rd_kafka_NewTopic_destroy> topic(
      rd_kafka_NewTopic_new(name_.c_str(), partitions_, 1, nullptr, 0));
  for (const auto& [name, value] : settings_) {
    require(rd_kafka_NewTopic_set_config(topic.get(), name.c_str(), value.c_str()));
  }
  administer([&](rd_kafka_t* client, rd_kafka_queue_t* answers) {
    std::array topics{topic.get()};
    rd_kafka_CreateTopics(client, topics.data(), 1, nullptr, answers);
  });
  awaitPartitions();
}

void TestTopic::awaitPartitions() {
  producer_.reset();
  const bool ready = eventually([this] {
    try {
      KafkaClient fresh(testCluster(), observingRole());
      return fresh.partitionsOf(name_) == partitions_ &&
             !fresh.endOffsets(name_, partitions_).empty();
    } catch (const Error&) {
      return false;
    }
  });
  if (!ready) throw Error("The topic {} did not get its partitions.", name_);
}

void TestTopic::administer(const std::function<void(rd_kafka_t*, rd_kafka_queue_t*)>& request) {
  const OwnedQueue answers(rd_kafka_queue_new(admin_.handle()));
  request(admin_.handle(), answers.get());
  const OwnedEvent answer(rd_kafka_queue_poll(answers.get(), kLongWait));
  require(answer ? rd_kafka_event_error(answer.get()) : RD_KAFKA_RESP_ERR__TIMED_OUT);
}

void TestTopic::denyReading() {
  const auto rule = [this](rd_kafka_AclOperation_t operation,
                           rd_kafka_AclPermissionType_t permission) {
    return Owned<rd_kafka_AclBinding_t, rd_kafka_AclBinding_destroy>(rd_kafka_AclBinding_new(
        RD_KAFKA_RESOURCE_TOPIC, name_.c_str(), RD_KAFKA_RESOURCE_PATTERN_LITERAL, "User:*", "*",
        operation, permission, nullptr, 0));
  };
  const auto all = rule(RD_KAFKA_ACL_OPERATION_ALL, RD_KAFKA_ACL_PERMISSION_TYPE_ALLOW);
  const auto butReading = rule(RD_KAFKA_ACL_OPERATION_READ, RD_KAFKA_ACL_PERMISSION_TYPE_DENY);
  administer([&](rd_kafka_t* client, rd_kafka_queue_t* answers) {
    std::array rules{all.get(), butReading.get()};
    rd_kafka_CreateAcls(client, rules.data(), rules.size(), nullptr, answers);
  });
  const bool isDenied = eventually([this] {
    try {
      std::ignore = sampleTopic(testCluster(), name_);
      return false;
    } catch (const ReadDenied&) {
      return true;
    }
  });
  if (!isDenied) throw Error("The topic {} can still be read.", name_);
}

void TestTopic::send(const std::vector<Message>& messages) {
  if (!producer_) {
    producer_ = std::make_unique<Producer>(testCluster(), name_);
    std::ignore = producer_->awaitPartitions();
  }
  for (const Message& message : messages) {
    if (!producer_->send(message)) throw Error("That is too much to send at once.");
  }
  if (!producer_->flush(Duration(kLongWait))) throw Error("{}", producer_->explainSilence());
}

std::vector<Message> TestTopic::readAll() {
  KafkaClient client(testCluster(), {.fixed = {{"enable.partition.eof", "true"},
                                               {"enable.auto.commit", "false"},
                                               {"fetch.wait.max.ms", "10"}}});
  std::ignore = client.findTopic(name_, false);
  const OwnedTopic topic = client.openTopic(name_);
  std::vector<Message> messages;
  for (PartitionId partition = 0; partition < partitions_; ++partition) {
    rd_kafka_consume_start(topic.get(), partition, 0);
    while (const OwnedMessage read{rd_kafka_consume(topic.get(), partition, kLongWait)}) {
      if (read->err != RD_KAFKA_RESP_ERR_NO_ERROR) break;
      messages.push_back(messageOf(*read));
    }
    rd_kafka_consume_stop(topic.get(), partition);
  }
  return messages;
}

void TestTopic::growTo(PartitionId partitions) {
  partitions_ = partitions;
  const Owned<rd_kafka_NewPartitions_t, rd_kafka_NewPartitions_destroy> more(
      rd_kafka_NewPartitions_new(name_.c_str(), partitions, nullptr, 0));
  administer([&](rd_kafka_t* client, rd_kafka_queue_t* answers) {
    std::array changes{more.get()};
    rd_kafka_CreatePartitions(client, changes.data(), 1, nullptr, answers);
  });
  awaitPartitions();
}

void TestTopic::deleteBefore(PartitionId partition, std::int64_t offset) {
  const OwnedPartitions list(rd_kafka_topic_partition_list_new(1));
  rd_kafka_topic_partition_list_add(list.get(), name_.c_str(), partition)->offset = offset;
  const Owned<rd_kafka_DeleteRecords_t, rd_kafka_DeleteRecords_destroy> deletion(
      rd_kafka_DeleteRecords_new(list.get()));
  administer([&](rd_kafka_t* client, rd_kafka_queue_t* answers) {
    std::array deletions{deletion.get()};
    rd_kafka_DeleteRecords(client, deletions.data(), 1, nullptr, answers);
  });
}

void TestTopic::makeAgain() {
  const Owned<rd_kafka_DeleteTopic_t, rd_kafka_DeleteTopic_destroy> deletion(
      rd_kafka_DeleteTopic_new(name_.c_str()));
  producer_.reset();  // which would make it again by asking for it
  administer([&](rd_kafka_t* client, rd_kafka_queue_t* answers) {
    std::array deletions{deletion.get()};
    rd_kafka_DeleteTopics(client, deletions.data(), 1, nullptr, answers);
  });
  if (!eventually([this] { return !admin_.allTopics().contains(name_); })) {
    throw Error("The topic {} was not deleted.", name_);
  }
  create();
}

std::int64_t TestTopic::committedBy(const std::string& group, PartitionId partition) const {
  const KafkaClient client(testCluster(), observingRole(group));
  const OwnedPartitions list = partitionList(name_, Offsets(partitions_));
  require(rd_kafka_committed(client.handle(), list.get(), kLongWait));
  return list->elems[partition].offset;
}

Transactions::Transactions(const TestTopic& topic)
    : client_(testCluster(), {.produces = true,
                              .fixed = {{"transactional.id", uniqueName()},
                                        {"transaction.timeout.ms", "300000"}}}),
      topic_(client_.openTopic(topic.name())) {
  require(rd_kafka_init_transactions(client_.handle(), kLongWait));
}

void Transactions::send(PartitionId partition, std::string payload) {
  if (!std::exchange(open_, true)) require(rd_kafka_begin_transaction(client_.handle()));
  if (rd_kafka_produce(topic_.get(), partition, RD_KAFKA_MSG_F_COPY, payload.data(), payload.size(),
                       nullptr, 0, nullptr) != 0) {
    require(rd_kafka_last_error());
  }
  require(rd_kafka_flush(client_.handle(), kLongWait));
}

void Transactions::commit() {
  open_ = false;
  require(rd_kafka_commit_transaction(client_.handle(), kLongWait));
}

void Transactions::abort() {
  open_ = false;
  require(rd_kafka_abort_transaction(client_.handle(), kLongWait));
}

}  // namespace tidemark::test
