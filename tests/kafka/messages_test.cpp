#include <fmt/format.h>
#include <gmock/gmock.h>

#include "engine/infer/sample.h"
#include "engine/kafka/topics.h"
#include "tests/kafka/fixture.h"

namespace tidemark::test {
namespace {

using testing::ElementsAre;

using Messages = TopicTest;

TEST_F(Messages, KafkasOwnFieldsOfTwoTopicsAreReadAndRecorded) {
  TestTopic web(1);
  TestTopic tills(2);
  web.send({{"k1", R"({"amount":1})", {{"shop", "a"}}, 0, onTheDay("10:00")}});
  tills.send({{"k2", R"({"amount":2})", {{"shop", "b"}}, 1, onTheDay("10:01")},
              {"k1", R"({"amount":1})", {{"shop", "a"}}, 0, onTheDay("10:02")}});
  const Words fields{"--set", "fields.id=_kafka.key",
                     "--set", "fields.event_time=_kafka.timestamp",
                     "--set", R"(fields.keys=["_kafka.headers.shop"])"};
  Words words{"run",
              "--brokers",
              brokerFact("address"),
              "--until-end",
              "--set",
              fmt::format(R"(source.topic=["{}","{}"])", web.name(), tills.name())};
  words.insert(words.end(), fields.begin(), fields.end());
  succeed(words);
  EXPECT_EQ(fates().duplicate, 1);
  EXPECT_THAT(status().health.partitions,
              testing::Contains(testing::Field(&PartitionHealth::name, tills.name() + "/1")));

  succeed({"record", "again.jsonl"});
  words = {"run", "again.jsonl", "--store", "again.db"};
  words.insert(words.end(), fields.begin(), fields.end());
  succeed(words);
  EXPECT_THAT(column("sum", {"results", "--store", "again.db"}), ElementsAre("1.00", "2.00"));
}

TEST_F(Messages, EachItemOfAListHasItsOwnFate) {
  TestTopic topic(1);
  const std::string order = orderAt("a", onTheDay("10:00"));
  topic.send({{.value = fmt::format("[{0},{0},{{}}]", order), .timestamp = onTheDay("10:00")},
              {.value = orderAt("b", onTheDay("10:00")) + '\n' + orderAt("c", onTheDay("10:00")),
               .timestamp = onTheDay("10:00")}});
  succeed(runOn(topic, {"--until-end"}));
  succeed(runOn(topic, {"--until-end"}));
  EXPECT_EQ(fates().onTime, 3);
  EXPECT_EQ(fates().duplicate, 1);
  EXPECT_EQ(fates().quarantined, 1);
}

TEST_F(Messages, AListInsideEachMessageIsGuessedWithTheFieldsAroundIt) {
  TestTopic topic(1);
  for (int batch = 0; batch < 4; ++batch) {
    topic.send(
        {{.value = fmt::format(
              R"({{"store":"s{}","sales":[{{"id":"a{}","at":"2026-03-02T10:00:00Z","total":5}},)"
              R"({{"id":"b{}","at":"2026-03-02T10:01:00Z","total":6}}]}})",
              batch % 2, batch, batch)}});
  }
  const Sample sample =
      Sample::ofTopic(topic.name(), sampleTopic({brokerFact("address")}, topic.name()));
  const Pipeline pipeline = sample.guess().pipeline;
  EXPECT_EQ(pipeline.source.records, "sales");
  EXPECT_THAT(pipeline.fields.keys, ElementsAre("_parent.store"));
  EXPECT_EQ(sample.preview(pipeline).records, 8);
  EXPECT_EQ(sample.preview(pipeline).invalid, 0);
}

TEST_F(Messages, JsonBehindASchemaIdIsPreviewedWithoutARegistry) {
  TestTopic topic(1);
  topic.send({{.value = std::string("\0\0\0\0\7", 5) + orderAt("a", onTheDay("10:00"))}});
  const Sample sample =
      Sample::ofTopic(topic.name(), sampleTopic({brokerFact("address")}, topic.name()));
  EXPECT_THAT(sample.preview(sample.guess().pipeline).rows,
              ElementsAre(testing::Field(&PreviewRow::eventTime, onTheDay("10:00"))));
}

}  // namespace
}  // namespace tidemark::test
