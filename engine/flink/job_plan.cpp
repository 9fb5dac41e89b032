#include "engine/flink/job_plan.h"

#include "engine/base/packing.h"
#include "engine/base/text.h"
#include "engine/base/whole_file.h"
#include "engine/clock/wall_clock.h"
#include "engine/config/job_settings.h"
#include "engine/config/pipeline_file.h"
#include "engine/config/secrets.h"
#include "engine/flink/job_decoder.h"
#include "engine/flink/message_text.h"
#include "engine/kafka/producer.h"
#include "engine/kafka/topic_input.h"
#include "engine/kafka/topics.h"

namespace tidemark {
namespace {

// formatPipeline() leaves the secrets out, so they go beside it.
struct PackedPlan {
  std::string toml;
  std::vector<std::string> values;  // of valuesFromEnvironment()
  Dialect dialect;
  PartitionId partitions = 1;

  static auto packed(auto& self) {
    return std::tie(self.toml, self.values, self.dialect, self.partitions);
  }
};

// By their keys.
std::vector<std::pair<std::string, std::string*>> valuesFromEnvironment(SourceSettings& source) {
  RegistrySettings& registry = source.registry;
  std::vector<std::pair<std::string, std::string*>> values{
      {"source.brokers", &source.cluster.brokers},
      {"source.schema", &source.schema},
      {"source.registry.url", &registry.url},
      {"source.registry.username", &registry.username},
      {"source.registry.password", &registry.password},
      {"source.registry.token", &registry.token},
      {"source.registry.ca_file", &registry.caFile}};
  for (auto& [name, value] : source.cluster.properties)
    values.emplace_back("source.kafka." + name, &value);
  return values;
}

// A store ends all that it sends with its pipelines.
void requirePipelineOfStore(const Pipeline& pipeline) {
  constexpr std::int64_t kLatestMessages = 1000;
  JobMessageText text(pipeline);
  std::vector<std::string> ofStore;
  for (const SampleMessage& message :
       sampleTopic(pipeline.source.cluster, pipeline.flink.retryTopic, kLatestMessages)) {
    ofStore = text.parsePipelines(message.payload).value_or(ofStore);
  }
  if (ofStore.empty() || std::ranges::count(ofStore, formatJobSettings(pipeline)) > 0) return;
  const std::string differences =
      describeJobDifferences(pipeline, parseStoredPipeline(ofStore.front()));
  if (differences.empty()) return;
  throw UsageError(
      "The store that follows {} has another pipeline: {}. To change a setting, start `tidemark "
      "run` with it first. For another store, use other topics in [flink].",
      pipeline.flink.topic, differences);
}

void requireOneCurrency(const JobPlan& plan) {
  JobDecoder decoder(plan);
  const SourceSettings& source = plan.pipeline.source;
  for (const SampleMessage& message : sampleTopic(source.cluster, source.topic)) {
    const RawRecord origin{
        .offset = message.offset, .partition = message.partition, .timestamp = message.timestamp};
    for (const std::string& item :
         decoder.decode(origin, message.context, message.payload, wallClockNow())) {
      if (JobItem::of(item).body.cause != JobRecordRules::kCurrencyUnknown) continue;
      throw UsageError(
          "The records of {} show a currency. On Flink, set fields.currency to the one that is "
          "counted, or add its field to fields.keys.",
          source.topic);
    }
  }
}

}  // namespace

std::string JobPlan::toBytes() const {
  PackedPlan packed{formatPipeline(pipeline), {}, dialect, partitions};
  SourceSettings source = pipeline.source;
  for (const auto& [key, value] : valuesFromEnvironment(source)) packed.values.push_back(*value);
  return pack(packed);
}

JobPlan JobPlan::fromBytes(std::string_view bytes) {
  auto packed = unpack<PackedPlan>(bytes);
  JobPlan plan{parseStoredPipeline(packed.toml), std::move(packed.dialect), packed.partitions};
  for (std::size_t at = 0; const auto& [key, value] : valuesFromEnvironment(plan.pipeline.source))
    *value = packed.values.at(at++);
  return plan;
}

SourceSettings withEnvironmentIn(SourceSettings source) {
  for (const auto& [key, value] : valuesFromEnvironment(source))
    *value = withEnvironment(*value, key);
  return source;
}

JobPlan planJob(const std::filesystem::path& config, const std::vector<std::string>& overrides,
                bool resumes) {
  JobPlan plan{parsePipeline(readWholeFile(config), config.string(), overrides)};
  Pipeline& pipeline = plan.pipeline;
  if (!pipeline.onFlink())
    throw UsageError("{} needs [flink], with a topic and a retry_topic.", config.string());
  checkNewSettings(nullptr, pipeline);
  makePathsAbsolute(pipeline, config, readOverrides(overrides));
  pipeline.source = withEnvironmentIn(pipeline.source);

  const std::atomic<bool> never = false;
  TopicInput input(pipeline.source, {}, std::make_shared<SchemaResolver>(pipeline.source), never);
  if (resumes) {
    input.checkConventions(pipeline, {}, never);
  } else {
    std::ignore = input.checkFields(pipeline, never);
  }
  plan.dialect = input.dialect();
  if (!resumes) requireOneCurrency(plan);
  plan.partitions = Producer(pipeline.source.cluster, pipeline.flink.topic).awaitPartitions();
  std::ignore = Producer(pipeline.source.cluster, pipeline.flink.retryTopic).awaitPartitions();
  requirePipelineOfStore(pipeline);
  return plan;
}

void checkJobCanGoOn(const JobPlan& plan, std::int64_t checkpoint) {
  constexpr std::int64_t kLatestOfEachPartition = 200;
  const Pipeline& pipeline = plan.pipeline;
  JobMessageText text(pipeline);
  TextArena held;
  std::int64_t sent = 0;
  for (const SampleMessage& message : sampleTopic(pipeline.source.cluster, pipeline.flink.topic,
                                                  kLatestOfEachPartition * plan.partitions)) {
    const JobMessage parsed = text.parse(message.payload, held);
    if (const auto* progress = std::get_if<JobProgress>(&parsed.body))
      sent = std::max(sent, progress->checkpoint);
  }
  if (sent <= checkpoint) return;
  throw UsageError(
      "{} has a job's messages up to its checkpoint {}, so a job that starts from {} would count "
      "records twice. Start it from that job's last checkpoint or savepoint, once it has stopped. "
      "Or begin again, with other topics in [flink] and a new store.",
      pipeline.flink.topic, sent,
      checkpoint == 0 ? "nothing" : fmt::format("checkpoint {}", checkpoint));
}

}  // namespace tidemark
