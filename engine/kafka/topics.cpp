#include "engine/kafka/topics.h"

#include <algorithm>
#include <numeric>

#include "engine/base/text.h"
#include "engine/kafka/topic_reader.h"

namespace tidemark {
namespace {

// Counting is three requests for each topic, which a cluster with thousands cannot be kept for.
constexpr Duration kCountTopicsFor = std::chrono::seconds(5);

}  // namespace

std::vector<TopicSummary> listTopics(const Cluster& cluster) {
  KafkaClient client(cluster, observingRole());
  client.connect(false);
  const auto deadline = std::chrono::steady_clock::now() + kCountTopicsFor;
  std::vector<TopicSummary> topics;
  for (const auto& [name, partitions] : client.allTopics()) {
    TopicSummary& topic = topics.emplace_back(TopicSummary{name, partitions});
    if (std::chrono::steady_clock::now() > deadline) continue;
    try {
      const Offsets firsts = client.firstOffsets(name, partitions);
      const Offsets ends = client.endOffsets(name, partitions);
      topic.records =
          std::reduce(ends.begin(), ends.end()) - std::reduce(firsts.begin(), firsts.end());
    } catch (const Error&) {
      continue;  // one topic that is in trouble does not hide the others
    }
  }
  return topics;
}

std::vector<SampleMessage> sampleTopic(const Cluster& cluster, const std::string& topic,
                                       std::int64_t count) {
  const std::atomic<bool> never = false;
  TopicLink link(cluster, topic, "", never);
  const TopicShape shape = shapeOf(link.observer(), link.topics());
  const PartitionId partitions = shape.numbers();
  const Offsets firsts =
      shape.gather(std::bind_front(&KafkaClient::firstOffsets, &link.observer()));
  const Offsets ends = shape.gather(std::bind_front(&KafkaClient::endOffsets, &link.committed()));
  std::int64_t inUse = 0;
  for (PartitionId at = 0; at < partitions; ++at) inUse += ends[at] > firsts[at] ? 1 : 0;
  const std::int64_t share = (count + inUse - 1) / std::max<std::int64_t>(inUse, 1);

  ReadingPlan plan{.untilEnd = true, .giveUpAfter = std::chrono::seconds(10)};
  for (PartitionId at = 0; at < partitions; ++at) {
    plan.position.mark(at).jumpTo(std::max(firsts[at], ends[at] - share));
  }
  TopicReader reader(link, std::move(plan), never);
  std::vector<SampleMessage> messages;
  while (const std::optional<Delivery> delivery = reader.next()) {
    const Batch* batch = delivery->batch.get();
    for (const RawRecord& raw : batch->raw) {
      if (count-- == 0) return messages;
      if (!trimmed(raw.bytes).empty())
        messages.push_back({std::string(raw.bytes), raw.timestamp, raw.partition, raw.offset,
                            std::string(raw.context())});
    }
  }
  return messages;
}

}  // namespace tidemark
