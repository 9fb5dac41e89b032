#include <algorithm>

#include "engine/demo/traffic.h"
#include "engine/kafka/topics.h"
#include "tests/kafka/fixture.h"

namespace tidemark::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;

class Backlog : public TopicTest {
 protected:
  // Hours of the example's orders, sent a whole partition at a time. Returns them as a file.
  static std::string fillWithTraffic(TestTopic& topic, std::int64_t records) {
    Traffic traffic({.records = records, .partitions = 4});
    std::vector<MadeOrder> orders(records);
    std::ranges::generate(orders, [&] { return traffic.next(); });
    std::ranges::stable_sort(orders, {}, [](const MadeOrder& order) {
      return std::pair(order.arrivesAt, order.partition);
    });
    std::string file;
    std::map<std::int64_t, std::vector<Message>> partitions;
    for (const MadeOrder& order : orders) {
      std::string line;
      OrderFormatter().append(line, order);
      file += line + '\n';
      partitions[order.partition].push_back({.value = line,
                                             .partition = static_cast<PartitionId>(order.partition),
                                             .timestamp = order.arrivesAt});
    }
    for (const auto& [partition, messages] : partitions) topic.send(messages);
    return file;
  }

  void expectSameAs(const std::string& other) {
    for (const char* name : {"reason", "payload"}) {
      EXPECT_EQ(column(name, {"quarantine", "list"}),
                column(name, {"quarantine", "list", "--store", other}));
    }
    EXPECT_TRUE(succeed({"revisions", "--format", "json"}).out ==
                succeed({"revisions", "--format", "json", "--store", other}).out);
  }
};

TEST_F(Backlog, GivesTheFatesOfAFileInArrivalOrder) {
  TestTopic topic(4);
  folder.write("orders.jsonl", fillWithTraffic(topic, 12'000));
  succeed({"run", "orders.jsonl", "--store", "file.db"});
  // With one batch to a fetch, partitions come one at a time.
  succeed(runOn(topic, {"--until-end", "--set", "source.kafka.fetch.max.bytes=1000", "--set",
                        "source.kafka.message.max.bytes=1000"}));

  EXPECT_EQ(fates().read(), 12'000);
  EXPECT_GT(fates().late, 0);
  EXPECT_GT(fates().quarantined, 0);
  expectSameAs("file.db");
  succeed({"verify"});
}

TEST_F(Backlog, RecordingsOfTheTopicAndOfTheJournalReplayToTheSameFates) {
  TestTopic topic(4);
  fillWithTraffic(topic, 3000);
  topic.send({{.partition = 1}, {.value = "\xff\xfe not text", .partition = 2}});
  succeed(runOn(topic, {"--until-end"}));

  succeed({"record", "topic.jsonl", "--topic", topic.name(), "--until-end"});
  succeed({"run", "topic.jsonl", "--store", "topic.db"});
  expectSameAs("topic.db");

  succeed({"record", "journal.jsonl"});
  succeed({"run", "journal.jsonl", "--store", "journal.db"});
  expectSameAs("journal.db");
}

TEST_F(Backlog, ARecordingTakesARangeOfTime) {
  TestTopic topic(1);
  topic.send(ordersIn(0, "o", 60));
  const Outcome recorded =
      succeed({"record", "--brokers", brokerFact("address"), "--topic", topic.name(), "--from",
               "2026-03-02T10:00:10", "--to", "2026-03-02T10:00:12"});

  EXPECT_EQ(std::ranges::count(recorded.out, '\n'), 2);
  EXPECT_THAT(recorded.out, HasSubstr(R"("partition":0,"offset":10,"ts":1772445610000,)"));
  EXPECT_THAT(recorded.out, HasSubstr(R"("offset":11,)"));
}

TEST_F(Backlog, ATopicGoesOnAfterItsRecording) {
  TestTopic topic(2);
  topic.send(ordersIn(0, "a", 30));
  succeed({"record", "old.jsonl", "--brokers", brokerFact("address"), "--topic", topic.name(),
           "--until-end"});
  topic.send(ordersIn(0, "b", 5, onTheDay("10:01")));
  topic.send(ordersIn(1, "c", 7, onTheDay("10:01")));

  succeed({"run", "old.jsonl", "--keep-open"});
  succeed(runOn(topic, {"--until-end"}));
  EXPECT_EQ(fates(), FateCounts{.onTime = 42});
}

TEST_F(Backlog, ANewStoreStartsWhereItIsTold) {
  TestTopic topic(2);
  topic.send(ordersIn(0, "a", 60));
  succeed(runOn(
      topic, {"--until-end", "--set", "source.start=2026-03-02T10:00:45Z", "--store", "timed.db"}));
  EXPECT_THAT(column("read", {"status", "--store", "timed.db"}), ElementsAre("15"));

  const Words fromLatest = runOn(topic, {"--until-end", "--set", "source.start=latest"});
  succeed(fromLatest);
  EXPECT_EQ(fates().read(), 0);
  // What came between two runs is not passed over, though the first read nothing.
  topic.send(ordersIn(0, "b", 2, onTheDay("11:00")));
  topic.send(ordersIn(1, "c", 3, onTheDay("11:00")));
  succeed(fromLatest);
  EXPECT_EQ(fates().read(), 5);
}

TEST_F(Backlog, OffsetsGoToAGroupOfItsOwnAndNeverToAnother) {
  TestTopic topic(1);
  topic.send(ordersIn(0, "a", 9));
  Process run(folder, runOn(topic, {"--set", "source.kafka.group.id=billing"}));
  ASSERT_TRUE(eventuallyReads(9));
  const std::string group = status().run.topic->group;
  EXPECT_TRUE(eventually([&] { return topic.committedBy(group, 0) == 9; }));

  EXPECT_THAT(finish(run).err, HasSubstr("billing may be another application's"));
  EXPECT_THAT(group, testing::StartsWith("tidemark-"));
  EXPECT_LT(topic.committedBy("billing", 0), 0);
}

TEST_F(Backlog, AClusterCanBeLookedAtFirst) {
  TestTopic topic(2);
  topic.send(ordersIn(1, "a", 50));
  const std::string withSchemaId("\0\0\0\0\7{\n\"last\":1}", 16);
  topic.send({{.value = withSchemaId, .partition = 1}});
  const Cluster cluster{brokerFact("address")};

  EXPECT_THAT(listTopics(cluster), Contains(testing::AllOf(Field(&TopicSummary::name, topic.name()),
                                                           Field(&TopicSummary::partitions, 2))));
  const Time placed = onTheDay("10:00:49");
  EXPECT_THAT(sampleTopic(cluster, topic.name(), 2),
              ElementsAre(testing::FieldsAre(orderAt("a49", placed), placed, 1, 49, testing::_),
                          Field(&SampleMessage::payload, withSchemaId)));
}

TEST_F(Backlog, GenerateFillsATopic) {
  const TestTopic topic(3);
  succeed({"generate", "--brokers", brokerFact("address"), "--topic", topic.name(), "--records",
           "500", "--at-once"});
  succeed(runOn(topic, {"--until-end"}));
  EXPECT_EQ(fates().read(), 500);
  EXPECT_EQ(status().health.partitions.size(), 3U);
}

}  // namespace
}  // namespace tidemark::test
