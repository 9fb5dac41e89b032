#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/config/kafka_settings.h"
#include "engine/infer/sample.h"

// A look at a cluster before anything runs. Each call blocks, for 15 s at most if the cluster does
// not answer, and throws Error with the cause and what to do. None creates or commits anything.

namespace tidemark {

struct TopicSummary {
  std::string name;
  std::int64_t partitions = 0;
  std::int64_t records = 0;  // offsets, so gaps count too; 0 if they could not be counted
};

// By name, without Kafka's own. This is also the test of a connection.
[[nodiscard]] std::vector<TopicSummary> listTopics(const Cluster& cluster);

// Up to `count` of the latest messages, from all partitions. Tombstones are left out.
[[nodiscard]] std::vector<SampleMessage> sampleTopic(const Cluster& cluster,
                                                     const std::string& topic,
                                                     std::int64_t count = 1000);

}  // namespace tidemark
