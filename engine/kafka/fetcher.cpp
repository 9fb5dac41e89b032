#include "engine/kafka/fetcher.h"

#include <algorithm>

#include "engine/base/text.h"
#include "engine/domain/message_context.h"

namespace tidemark {
namespace {

constexpr std::int64_t kKibibyte = 1024;
// In all queues together.
constexpr std::int64_t kPrefetchBytes = 40 * kKibibyte * kKibibyte;
// However small a message is. A chunk of more would not stay in the cache until it is merged.
constexpr std::size_t kBytesOnceDecoded = 256;
constexpr std::int64_t kBytesOfMessage = 512;  // a small one, with what librdkafka adds to it

// librdkafka fetches while a queue has any room, and unpacks all that comes. With a fetch this much
// smaller than the queue, even messages that compress as much only double it.
constexpr std::int64_t kFetchesInQueue = 32;

// Before 2.2 it looks at a full queue again only after a second, unless it is woken.
bool hasQueueBackoff() {
  return rd_kafka_version() >= 0x02020000;
}

std::int64_t queueBytesOf(PartitionId partitions) {
  return std::max(kPrefetchBytes / std::max(partitions, 1), 128 * kKibibyte);
}

ClientRole fetchingRole(PartitionId partitions) {
  const std::int64_t queue = queueBytesOf(partitions);
  ClientRole role{
      .defaults = {{"queued.max.messages.kbytes", std::to_string(queue / kKibibyte)},
                   {"queued.min.messages", std::to_string(queue / kBytesOfMessage)},
                   {"max.partition.fetch.bytes",
                    std::to_string(std::min(queue / kFetchesInQueue, 1024 * kKibibyte))},
                   {"fetch.error.backoff.ms", "100"}},
      .fixed = {{"fetch.wait.max.ms", "100"},
                {"allow.auto.create.topics", "false"},
                {"auto.offset.reset", "error"},
                {"check.crcs", "true"},
                {"enable.auto.commit", "false"},
                {"enable.auto.offset.store", "false"},
                {"enable.partition.eof", "true"},
                {"isolation.level", "read_committed"}}};
  if (hasQueueBackoff()) role.defaults["fetch.queue.backoff.ms"] = "10";
  return role;
}

std::string contextOf(const rd_kafka_message_t& message) {
  const auto textAt = [](const void* bytes, std::size_t size) {
    return bytes == nullptr
               ? std::nullopt
               : std::optional(std::string_view(static_cast<const char*>(bytes), size));
  };
  MessageContext context{textAt(message.key, message.key_len)};
  if (rd_kafka_headers_t* headers = nullptr;
      rd_kafka_message_headers(&message, &headers) == RD_KAFKA_RESP_ERR_NO_ERROR) {
    const char* name = nullptr;
    const void* value = nullptr;
    std::size_t size = 0;
    while (rd_kafka_header_get_all(headers, context.headers.size(), &name, &value, &size) ==
           RD_KAFKA_RESP_ERR_NO_ERROR) {
      context.headers.push_back({name, textAt(value, size)});
    }
  }
  return context.toPacked();
}

// Its bytes are only a size so far, as the chunk's may still move.
RawRecord appendMessage(const rd_kafka_message_t& message, PartitionId partition,
                        std::string& bytes) {
  const std::string context = contextOf(message);
  bytes += context;
  RawRecord raw{.offset = message.offset, .partition = partition, .contextSize = context.size()};
  if (const std::int64_t stamp = rd_kafka_message_timestamp(&message, nullptr); stamp >= 0) {
    raw.timestamp = std::min(fromMillis(stamp), kDistantFuture);
  }
  if (message.payload == nullptr) {
    raw.defect = Defect::Tombstone;
    return raw;
  }
  raw.bytes = {static_cast<const char*>(message.payload), message.len};
  if (message.len > kMaxRecordBytes) {
    raw.defect = Defect::Oversize;
    raw.bytes = raw.bytes.substr(0, kKeptOfOversize);
  }
  bytes += raw.bytes;
  return raw;
}

}  // namespace

Fetcher::Fetcher(const Cluster& cluster, TopicList topics, TopicShape shape)
    : topics_(std::move(topics)),
      shape_(std::move(shape)),
      chunkBytes_(std::min(queueBytesOf(shape_.numbers()) / 4, 256 * kKibibyte)),
      client_(cluster, fetchingRole(shape_.numbers())) {
  for (const std::string& name : topics_.names()) handles_.push_back(client_.openTopic(name));
}

// librdkafka would learn of them only minutes later. The question must not wait behind a fetch.
void Fetcher::learnPartitions(const TopicShape& shape) {
  if (shape != shape_) std::ignore = shapeOf(client_, topics_);
  shape_ = shape;
}

void Fetcher::startNext(std::int64_t offset) {
  const PartitionId partition = started();
  if (!shape_.has(partition)) return lanes_.push_back({});
  OwnedQueue queue(rd_kafka_queue_new(client_.handle()));
  if (rd_kafka_consume_start_queue(handleOf(partition), topics_.partitionOf(partition), offset,
                                   queue.get()) != 0) {
    throw Error("Cannot read {}: {}.", topics_.describe(partition),
                rd_kafka_err2str(rd_kafka_last_error()));
  }
  lanes_.push_back({std::move(queue), offset});
}

void Fetcher::stopAll() {
  for (PartitionId partition = 0; partition < started(); ++partition) {
    if (lanes_[partition].queue)
      rd_kafka_consume_stop(handleOf(partition), topics_.partitionOf(partition));
  }
  lanes_.clear();
}

std::unique_ptr<Batch> Fetcher::fetch(PartitionId partition, std::int64_t end, Duration timeout) {
  Lane& lane = lanes_[partition];
  OwnedMessage message = nextRecord(lane, end, Duration::zero());
  if (!message && lane.reached < end) {
    wakeIfStarved(partition);
    message = nextRecord(lane, end, timeout);
  }
  if (!message) return nullptr;
  tookSinceWaking_ = true;
  auto chunk = std::make_unique<Batch>();
  const std::size_t expected = std::min<std::size_t>(
      end - message->offset, chunkBytes_ / std::max(message->len, kBytesOnceDecoded) + 1);
  chunk->raw.reserve(expected + expected / 8);
  chunk->bytes.reserve(std::min(chunkBytes_, 2 * expected * message->len) + 4 * kKibibyte);
  for (; message; message = nextRecord(lane, end, Duration::zero())) {
    chunk->raw.push_back(appendMessage(*message, partition, chunk->bytes));
    if (std::max(chunk->bytes.size(), chunk->raw.size() * kBytesOnceDecoded) >= chunkBytes_) break;
  }
  chunk->bytes.append(Batch::kPadding, '\0');
  const char* at = chunk->bytes.data();
  for (RawRecord& raw : chunk->raw) {
    raw.pointAt(at);
    at += raw.whole().size();
  }
  return chunk;
}

void Fetcher::wakeIfStarved(PartitionId partition) {
  const auto now = std::chrono::steady_clock::now();
  if (hasQueueBackoff() || (!tookSinceWaking_ && now - wokeAt_ < Duration(250))) return;
  tookSinceWaking_ = false;
  wokeAt_ = now;
  client_.wakeLeaderOf(topics_.topicOf(partition), topics_.partitionOf(partition));
}

// Markers of transactions, aborted records and compaction leave gaps, so the end is known to be
// reached only from a later record, or from the broker's word that there is no more.
OwnedMessage Fetcher::nextRecord(Lane& lane, std::int64_t end, Duration timeout) {
  while (lane.reached < end) {
    OwnedMessage message = std::move(lane.beyondEnd);
    if (!message) {
      message.reset(rd_kafka_consume_queue(lane.queue.get(), static_cast<int>(timeout.count())));
    }
    if (!message) break;
    if (message->err == RD_KAFKA_RESP_ERR__PARTITION_EOF) {
      lane.reached = std::max(lane.reached, message->offset);
    } else if (message->err != RD_KAFKA_RESP_ERR_NO_ERROR) {
      fail(*message);
    } else if (message->offset >= end) {
      lane.reached = message->offset;
      lane.beyondEnd = std::move(message);
    } else if (message->offset >= lane.reached) {
      lane.reached = message->offset + 1;
      return message;
    }
  }
  return nullptr;
}

void Fetcher::fail(const rd_kafka_message_t& message) const {
  const std::string what =
      fmt::format("Cannot read partition {} of {}: {}.", message.partition,
                  message.rkt != nullptr ? rd_kafka_topic_name(message.rkt) : "the topic",
                  printable(client_.withoutSecrets(rd_kafka_message_errstr(&message))));
  switch (message.err) {
    case RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED:
      throw ReadDenied("{} The user needs Read on the topic.", what);
    // librdkafka would go on after these, without the records.
    case RD_KAFKA_RESP_ERR__BAD_COMPRESSION:

    case RD_KAFKA_RESP_ERR__NOT_IMPLEMENTED:
    case RD_KAFKA_RESP_ERR_UNSUPPORTED_COMPRESSION_TYPE:
    case RD_KAFKA_RESP_ERR_MSG_SIZE_TOO_LARGE:
      throw Error("{} Nothing was skipped. Check that kcat can read it, with librdkafka {}.", what,
                  rd_kafka_version_str());
    default: throw FetchReset("{}", what);
  }
}

}  // namespace tidemark
