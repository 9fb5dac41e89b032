#include "engine/sink/topic_writer.h"

#include <algorithm>

#include "engine/base/text.h"
#include "engine/kafka/topic_link.h"

namespace tidemark {

TopicWriter::TopicWriter(Cluster cluster, std::string topic)
    : cluster_(std::move(cluster)),
      topic_(std::move(topic)),
      observer_(cluster_, committedRole()),
      producer_(std::in_place, cluster_, topic_) {}

Producer& TopicWriter::producer() {
  if (!producer_) producer_.emplace(cluster_, topic_, batchBytes_);
  return *producer_;
}

PartitionId TopicWriter::partitions() try {
  return observer_.partitionsOf(topic_);
} catch (const NoSuchTopic&) {
  reconnect();
  return producer().awaitPartitions();
}

void TopicWriter::write(MessageRun& run, Publishing& publishing, std::string_view noun) {
  for (bool isWritten = false; !isWritten;) {
    try {
      sendAll(run, publishing);
      isWritten = true;
    } catch (const std::exception&) {
      reconnect();  // a new producer sends again all that was not acknowledged
      if (!adaptToTooLarge(run)) throw;
    }
  }
  for (const MessageRun::Item& item : run.items()) {
    if (!item.isGivenUp || item.id == 0) continue;
    publishing.noteSkipped(
        fmt::format("{} {}", noun, item.id),
        fmt::format("Its {} are more than the topic takes.",
                    describeBytes(static_cast<std::int64_t>(item.message.bytes()))));
  }
}

void TopicWriter::sendAll(MessageRun& run, Publishing& publishing) {
  for (MessageRun::Item& item : run.items()) {
    if (item.receipt.outcome == SendOutcome::Acknowledged || item.isGivenUp) continue;
    while (!producer().send(item.message, &item.receipt)) awaitAcknowledgements(publishing);
  }
  awaitAcknowledgements(publishing);
}

void TopicWriter::awaitAcknowledgements(Publishing& publishing) {
  for (std::int64_t counted = producer().acknowledged(); !producer().flush(Duration(50));) {
    if (std::exchange(counted, producer().acknowledged()) != producer().acknowledged()) {
      publishing.noteProgress();
    } else {
      publishing.noteSilence([this] { return producer().explainSilence(); });
    }
  }
  publishing.noteProgress();
}

// A topic's limit applies to a batch, and librdkafka does not split one that is refused. So batches
// get smaller until they pass, and only a message that was refused by itself is given up.
bool TopicWriter::adaptToTooLarge(MessageRun& run) {
  const auto isRefused = [](const MessageRun::Item& item) {
    return item.receipt.outcome == SendOutcome::TooLarge;
  };
  const std::int64_t refused = std::ranges::count_if(run.items(), isRefused);
  std::size_t sharedBytes = 0;
  for (MessageRun::Item& item : run.items()) {
    if (!isRefused(item)) continue;
    item.receipt = {};
    item.isGivenUp = refused == 1 || item.message.bytes() >= batchBytes_;
    if (!item.isGivenUp) sharedBytes += item.message.bytes();
  }
  if (sharedBytes > 0)
    batchBytes_ = std::max<std::size_t>(std::min(batchBytes_, sharedBytes) / 2, 1);
  return refused > 0;
}

}  // namespace tidemark
