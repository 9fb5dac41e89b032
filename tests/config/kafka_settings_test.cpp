#include <gmock/gmock.h>

#include "engine/config/kafka_setting_table.h"
#include "engine/config/pipeline_file.h"

namespace tidemark::test {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::ThrowsMessage;

constexpr std::string_view kTopicPipeline = R"(
[source]
brokers = "kafka:9092"
topic = "orders"
[source.kafka]
"security.protocol" = "SASL_SSL"
sasl.username = "${USER_NAME}"
sasl.password = "hunter2"
)";

Pipeline topicPipeline(const std::vector<std::string>& overrides = {}) {
  return parsePipeline(kTopicPipeline, "orders.toml", overrides);
}

TEST(KafkaSettings, NoTextOfAPipelineHoldsASecret) {
  const Pipeline pipeline = topicPipeline({"source.kafka.ssl.key.password=pre-${KEY}"});
  EXPECT_EQ(pipeline.source.cluster.properties.at("sasl.password"), "hunter2");
  const std::string text = formatPipeline(pipeline);
  EXPECT_THAT(text, Not(testing::AnyOf(HasSubstr("hunter2"), HasSubstr("pre-"))));
  EXPECT_THAT(text, HasSubstr("${USER_NAME}"));
  EXPECT_THAT(describeChange(Pipeline(), pipeline), Not(HasSubstr("hunter2")));
  EXPECT_EQ(describeChange(parsePipeline(text, "the store"), pipeline), "");
}

TEST(KafkaSettings, AVariableThatIsNotSetIsNamed) {
  EXPECT_THAT([] { topicPipeline({"source.topic=${NO_SUCH_TOPIC}"}); },
              ThrowsMessage<UsageError>(testing::EndsWith("NO_SUCH_TOPIC is not set.")));
}

TEST(KafkaSettings, ATopicKeepsRawRecordsForAWeekUnlessToldOtherwise) {
  EXPECT_EQ(topicPipeline().retention, std::chrono::days(7));
  EXPECT_EQ(topicPipeline({"lateness.cutoff=30d"}).retention, std::chrono::days(30));
  EXPECT_EQ(topicPipeline({"store.retention=off"}).retention, std::nullopt);
  EXPECT_EQ(parsePipeline("", "empty").retention, std::nullopt);
}

TEST(KafkaSettings, ASinkWithoutBrokersUsesTheSourcesConnection) {
  const Cluster shared = sinkClusterOf(topicPipeline({"sink.kafka.sasl.username=writer"}));
  EXPECT_EQ(shared.brokers, "kafka:9092");
  EXPECT_EQ(shared.properties.at("sasl.username"), "writer");
  EXPECT_EQ(shared.properties.at("sasl.password"), "hunter2");
  EXPECT_THAT(sinkClusterOf(topicPipeline({"sink.brokers=other:9092"})).properties,
              testing::IsEmpty());
}

TEST(KafkaSettings, WhatCannotWorkIsRefused) {
  const std::map<std::string, std::string> refusals{
      {"source.brokers=", "needs source.brokers"},
      {"source.file=orders.jsonl", "both set"},
      {"source.topic=a,b", "one topic"},
      {"source.start=yesterday", "\"latest\" or a time"},
      {"sink.topic=orders", "must all differ"}};
  for (const auto& refusal : refusals) {
    EXPECT_THAT([&] { return topicPipeline({refusal.first}); },
                ThrowsMessage<UsageError>(HasSubstr(refusal.second)));
  }
}

}  // namespace
}  // namespace tidemark::test
