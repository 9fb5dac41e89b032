#include "engine/kafka/producer.h"

#include "engine/kafka/kafka_client.h"

namespace tidemark {
namespace {

struct Deliveries {
  std::int64_t acknowledged = 0;
  rd_kafka_resp_err_t failure = RD_KAFKA_RESP_ERR_NO_ERROR;  // the first
};

bool isTooLarge(rd_kafka_resp_err_t code) {
  return code == RD_KAFKA_RESP_ERR_MSG_SIZE_TOO_LARGE ||
         code == RD_KAFKA_RESP_ERR_RECORD_LIST_TOO_LARGE;
}

void noteDelivery(Deliveries& deliveries, const rd_kafka_message_t& message) {
  if (deliveries.failure == RD_KAFKA_RESP_ERR_NO_ERROR) deliveries.failure = message.err;
  if (deliveries.failure == RD_KAFKA_RESP_ERR_NO_ERROR) ++deliveries.acknowledged;
  auto* receipt = static_cast<SendReceipt*>(message._private);
  if (receipt == nullptr) return;
  if (message.err == RD_KAFKA_RESP_ERR_NO_ERROR)
    *receipt = {SendOutcome::Acknowledged, message.partition, message.offset};
  if (isTooLarge(message.err)) receipt->outcome = SendOutcome::TooLarge;
}

// The topic decides how large a message may be, so the client's own limit is out of the way.
ClientRole producingRole(Deliveries& deliveries, std::size_t batchBytes) {
  ClientRole role{.produces = true,
                  .defaults = {{"compression.type", "lz4"},
                               {"message.max.bytes", "100000000"},
                               {"partitioner", "murmur2_random"},
                               {"queue.buffering.max.kbytes", "65536"},
                               {"topic.metadata.propagation.max.ms", "5000"}},
                  .fixed = {{"enable.idempotence", "true"},
                            {"enable.gapless.guarantee", "true"},
                            {"message.timeout.ms", "0"}},
                  .onDelivery = std::bind_front(noteDelivery, std::ref(deliveries))};
  (batchBytes < Producer::kUsualBatchBytes ? role.fixed : role.defaults)["batch.size"] =
      std::to_string(batchBytes);
  return role;
}

rd_kafka_headers_t* headersOf(const Message& message) {
  if (message.headers.empty()) return nullptr;
  rd_kafka_headers_t* headers = rd_kafka_headers_new(message.headers.size());
  for (const auto& [name, value] : message.headers) {
    rd_kafka_header_add(headers, name.data(), std::ssize(name), value.data(), std::ssize(value));
  }
  return headers;
}

}  // namespace

struct Producer::State {
  State(const Cluster& cluster, std::string topicName, std::size_t batchBytes)
      : name(std::move(topicName)), client(cluster, producingRole(deliveries, batchBytes)) {}

  [[noreturn]] void fail(rd_kafka_resp_err_t code) const {
    rd_kafka_flush(client.handle(),
                   500);  // so that what is on its way is known to have arrived, or not
    if (code == RD_KAFKA_RESP_ERR__FATAL || code == RD_KAFKA_RESP_ERR__PURGE_QUEUE) {
      code = rd_kafka_fatal_error(client.handle(), nullptr, 0);
    }
    throw Error("Cannot write to the topic {}: {}.", name, rd_kafka_err2str(code));
  }

  std::string name;
  Deliveries deliveries;
  KafkaClient client;
  OwnedTopic topic;  // opened late, as that may make it
};

std::size_t Message::bytes() const {
  std::size_t size = (key ? key->size() : 0) + (value ? value->size() : 0);
  for (const auto& [name, text] : headers) size += name.size() + text.size();
  return size;
}

PartitionId partitionOfKey(const Cluster& cluster, std::string_view key, PartitionId partitions) {
  const auto chosen = cluster.properties.find("partitioner");
  const std::string name = chosen == cluster.properties.end() ? "" : chosen->second;
  auto* partitioner = rd_kafka_msg_partitioner_murmur2;
  if (name.starts_with("consistent")) partitioner = rd_kafka_msg_partitioner_consistent;
  if (name.starts_with("fnv1a")) partitioner = rd_kafka_msg_partitioner_fnv1a;
  return partitioner(nullptr, key.data(), key.size(), partitions, nullptr, nullptr);
}

Producer::Producer(const Cluster& cluster, const std::string& topic, std::size_t batchBytes)
    : state_(std::make_unique<State>(cluster, topic, batchBytes)) {}

Producer::~Producer() {
  rd_kafka_purge(state_->client.handle(), RD_KAFKA_PURGE_F_QUEUE | RD_KAFKA_PURGE_F_INFLIGHT |
                                              RD_KAFKA_PURGE_F_NON_BLOCKING);
}

PartitionId Producer::awaitPartitions() {
  return state_->client.findTopic(state_->name, false);
}

bool Producer::send(const Message& message, SendReceipt* receipt) {
  if (!state_->topic) state_->topic = state_->client.openTopic(state_->name);
  Owned<rd_kafka_headers_t, rd_kafka_headers_destroy> headers(headersOf(message));
  const auto dataOf = [](const std::optional<std::string>& text) {
    return text ? const_cast<char*>(text->data()) : nullptr;  // which is only copied
  };
  const rd_kafka_resp_err_t code = rd_kafka_producev(
      state_->client.handle(), RD_KAFKA_VTYPE_RKT, state_->topic.get(),  //
      RD_KAFKA_VTYPE_PARTITION, message.partition,                       //
      RD_KAFKA_VTYPE_MSGFLAGS, RD_KAFKA_MSG_F_COPY,                      //
      RD_KAFKA_VTYPE_KEY, dataOf(message.key), message.key ? message.key->size() : 0,
      RD_KAFKA_VTYPE_VALUE, dataOf(message.value), message.value ? message.value->size() : 0,
      RD_KAFKA_VTYPE_TIMESTAMP, toMillis(message.timestamp.value_or(Time())),  //
      RD_KAFKA_VTYPE_HEADERS, headers.get(),                                   //
      RD_KAFKA_VTYPE_OPAQUE, receipt, RD_KAFKA_VTYPE_END);
  if (code == RD_KAFKA_RESP_ERR__QUEUE_FULL) return false;
  if (isTooLarge(code) && receipt != nullptr) receipt->outcome = SendOutcome::TooLarge;
  if (code != RD_KAFKA_RESP_ERR_NO_ERROR) state_->fail(code);
  std::ignore = headers.release();  // the message's now
  return true;
}

bool Producer::flush(Duration timeout) {
  const rd_kafka_resp_err_t code =
      rd_kafka_flush(state_->client.handle(), static_cast<int>(timeout.count()));
  const rd_kafka_resp_err_t failure = state_->deliveries.failure;
  if (failure != RD_KAFKA_RESP_ERR_NO_ERROR) state_->fail(failure);
  return code == RD_KAFKA_RESP_ERR_NO_ERROR;
}

std::int64_t Producer::acknowledged() const {
  return state_->deliveries.acknowledged;
}

std::string Producer::explainSilence() {
  return state_->client.explain(RD_KAFKA_RESP_ERR__TIMED_OUT);
}

}  // namespace tidemark
