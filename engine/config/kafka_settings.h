#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "engine/base/time.h"

namespace tidemark {

// How to reach a cluster. "${NAME}" in any value stands for a variable of the environment.
struct Cluster {
  std::string brokers;
  std::map<std::string, std::string> properties;  // librdkafka's

  // What of this the pipeline has under [sink], and not under [source]. Messages name the place.
  bool brokersAreTheSinks = false;
  std::set<std::string> propertiesOfTheSink;
};

// Where a new store begins to read a topic.
struct TopicStart {
  bool latest = false;
  std::optional<Time> time;  // with neither, the earliest record
};

struct SinkSettings {
  Cluster cluster;  // without brokers, the source's
  std::string topic;
  std::string deadLetterTopic;
  std::string databaseUrl;  // as libpq reads it, and with ${NAME}
  std::string table;

  [[nodiscard]] bool usesKafka() const { return !topic.empty() || !deadLetterTopic.empty(); }
  [[nodiscard]] bool isOn() const { return usesKafka() || !table.empty(); }
};

// The topics between a Flink job and its store, on the source's cluster.
struct FlinkSettings {
  std::string topic;
  std::string retryTopic;
};

}  // namespace tidemark
