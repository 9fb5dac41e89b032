#include "engine/config/kafka_setting_table.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include <algorithm>

#include "engine/base/text.h"
#include "engine/config/secrets.h"
#include "engine/config/topic_list.h"

namespace tidemark {
namespace {

constexpr std::string_view kSourceProperties = "source.kafka.";
constexpr std::string_view kSinkProperties = "sink.kafka.";

// One whose value may be a secret, which is never written.
Setting guardedSetting(const std::string& key, std::string& member) {
  return scalarSetting(key, member, std::identity(), [key](const std::string& text) {
    return !text.empty() && holdsSecret(key, text) ? variableInPlaceOf(key, text) : text;
  });
}

void checkFormatName(const std::string& name) {
  if (!name.empty() && name != "json" && name != "avro" && name != "protobuf")
    throw UsageError(R"(must be "json", "avro" or "protobuf")");
}

void checkTableName(const std::string& name) {
  constexpr std::size_t kLongest = 63;
  const std::vector<std::string> parts = absl::StrSplit(name, '.');
  const auto fits = [](const std::string& part) {
    return !part.empty() && part.size() <= kLongest && printable(part) == part;
  };
  if (name.empty() || (parts.size() <= 2 && std::ranges::all_of(parts, fits))) return;
  throw UsageError(R"(must be "TABLE" or "SCHEMA.TABLE", with up to 63 bytes in a name)");
}

void addProperties(std::vector<Setting>& settings, std::string_view prefix, Cluster& cluster) {
  for (auto& [name, value] : cluster.properties) {
    const std::string key = std::string(prefix) + name;
    settings.push_back(guardedSetting(key, value));
  }
}

void checkTopicName(const std::string& name) {
  constexpr std::size_t kLongest = 249;
  const auto fits = [](char c) {
    return absl::ascii_isalnum(c) || c == '.' || c == '_' || c == '-';
  };
  if (name.size() > kLongest || !std::ranges::all_of(name, fits)) {
    throw UsageError(R"(must name one topic, in letters, digits, ".", "_" and "-")");
  }
}

// A store's position belongs to one topic or table, so it keeps the name that a variable gave.
Setting nameSetting(std::string key, std::string& member, void (*check)(const std::string&)) {
  const auto parse = [check](const std::string& written) {
    std::string name = withEnvironment(written, "it");
    check(name);
    return name;
  };
  return scalarSetting(std::move(key), member, parse, std::identity());
}

// In one order, so that the order in which they are listed changes nothing.
Setting topicListSetting(std::string key, std::string& member) {
  const auto read = [&member](const SettingValue& value) {
    std::set<std::string> names;
    for (const std::string& item : value.items) {
      std::string name = withEnvironment(item, "it");
      checkTopicName(name);
      if (!name.empty()) names.insert(std::move(name));
    }
    member = absl::StrJoin(names, ",");
  };
  return {std::move(key), read, [&member] {
            const TopicList topics(member);
            return SettingValue{topics.names(), topics.size() > 1};
          }};
}

TopicStart parseStart(const std::string& text) {
  if (text == "earliest" || text == "latest") return {.latest = text == "latest"};
  if (const std::optional<Time> time = parseIso(text)) return {.time = time};
  throw UsageError(R"(must be "earliest", "latest" or a time such as "2026-03-02T10:00:00Z")");
}

std::string formatStart(const TopicStart& start) {
  if (start.time) return formatIso(*start.time);
  return start.latest ? "latest" : "earliest";
}

}  // namespace

std::vector<Setting> kafkaSettingsOf(Pipeline& pipeline) {
  SourceSettings& source = pipeline.source;
  SinkSettings& sink = pipeline.sink;
  std::vector<Setting> settings{
      textSetting("source.brokers", source.cluster.brokers),
      topicListSetting("source.topic", source.topic),
      scalarSetting("source.start", source.start, parseStart, formatStart),
      textSetting("source.format", source.format, checkFormatName),
      textSetting("source.schema", source.schema),
      textSetting("source.message", source.message),
      guardedSetting("source.registry.url", source.registry.url),
      textSetting("source.registry.username", source.registry.username),
      guardedSetting("source.registry.password", source.registry.password),
      guardedSetting("source.registry.token", source.registry.token),
      textSetting("source.registry.ca_file", source.registry.caFile),
      textSetting("sink.brokers", sink.cluster.brokers),
      nameSetting("sink.topic", sink.topic, checkTopicName),
      nameSetting("sink.dead_letter_topic", sink.deadLetterTopic, checkTopicName),
      guardedSetting("sink.postgres.url", sink.databaseUrl),
      nameSetting("sink.postgres.table", sink.table, checkTableName),
      definingResults(nameSetting("flink.topic", pipeline.flink.topic, checkTopicName)),
      nameSetting("flink.retry_topic", pipeline.flink.retryTopic, checkTopicName),
  };
  addProperties(settings, kSourceProperties, source.cluster);
  addProperties(settings, kSinkProperties, sink.cluster);
  return settings;
}

bool setKafkaProperty(Pipeline& pipeline, const std::string& key, const SettingValue& value) {
  const bool ofSource = key.starts_with(kSourceProperties);
  if (!ofSource && !key.starts_with(kSinkProperties)) return false;
  const std::string name = key.substr((ofSource ? kSourceProperties : kSinkProperties).size());
  const auto fits = [](char c) { return absl::ascii_isalnum(c) || c == '.' || c == '_'; };
  const bool wellFormed = std::ranges::all_of(name, fits) && !name.empty() && name[0] != '.' &&
                          name.back() != '.' && name.find("..") == std::string::npos;
  if (!wellFormed) throw UsageError("{} is not a property of librdkafka.", printable(key));
  if (value.isList) throw UsageError("{} must be one value, not a list.", key);
  auto& properties = (ofSource ? pipeline.source.cluster : pipeline.sink.cluster).properties;
  properties[name] = value.items.front();
  if (value.items.front().empty()) properties.erase(name);
  return true;
}

void checkKafkaSettings(const Pipeline& pipeline) {
  const SourceSettings& source = pipeline.source;
  const SinkSettings& sink = pipeline.sink;
  if (!source.topic.empty() && source.cluster.brokers.empty()) {
    throw UsageError(R"(source.topic needs source.brokers, such as "localhost:9092".)");
  }
  if (!source.topic.empty() && !source.file.empty()) {
    throw UsageError(R"(source.file and source.topic are both set. Set one of them to "".)");
  }
  if (sink.databaseUrl.empty() != sink.table.empty()) {
    throw UsageError(
        R"([sink.postgres] needs both a url, such as "${{DATABASE_URL}}", and a table.)");
  }
  if (!sink.usesKafka()) return;
  const std::string brokers = sinkClusterOf(pipeline).brokers;
  if (brokers.empty()) throw UsageError(R"([sink] needs sink.brokers, such as "localhost:9092".)");
  const bool feedsItself = brokers == source.cluster.brokers && !source.topic.empty() &&
                           (TopicList(source.topic).indexOf(sink.topic) ||
                            TopicList(source.topic).indexOf(sink.deadLetterTopic));
  if (feedsItself || sink.topic == sink.deadLetterTopic) {
    throw UsageError("source.topic, sink.topic and sink.dead_letter_topic must all differ.");
  }
}

Cluster sinkClusterOf(const Pipeline& pipeline) {
  Cluster cluster = pipeline.sink.cluster;
  for (const auto& [name, value] : cluster.properties) cluster.propertiesOfTheSink.insert(name);
  cluster.brokersAreTheSinks = !cluster.brokers.empty();
  if (cluster.brokersAreTheSinks) return cluster;
  const Cluster& source = pipeline.source.cluster;
  cluster.brokers = source.brokers;
  cluster.properties.insert(source.properties.begin(), source.properties.end());
  return cluster;
}

}  // namespace tidemark
