#include <set>

#include "engine/store/catalog.h"
#include "engine/store/schema.h"
#include "tests/sink/consumer.h"

namespace tidemark::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

class TopicSink : public SinkTest {
 protected:
  [[nodiscard]] std::string writeOrders(int count) const {
    std::string lines;
    for (const Message& order : ordersIn(0, "a", count)) lines += *order.value + '\n';
    return folder.write("orders.jsonl", lines);
  }

  static Words runWithSink(const std::string& file, const std::string& brokers,
                           const std::string& setting) {
    return {"run", file, "--set", "sink.brokers=" + brokers, "--set", setting};
  }
};

TEST_F(TopicSink, RevisionsAreInOrderUnderAKeyThatCompactionCanUse) {
  TestTopic sink(3);
  const Words words =
      runWithSink(writeOrders(900), brokerFact("address"), "sink.topic=" + sink.name());
  succeed(words);
  succeed(words);  // which has nothing to repeat

  std::map<std::string, std::string> histories;
  const std::string ending =
      fmt::format(R"(,"generation":{}}})", status().run.sink->revisions.generation());
  for (const Message& message : sink.readAll()) {
    ASSERT_THAT(*message.value, testing::EndsWith(ending));
    histories[*message.key] +=
        message.value->substr(0, message.value->size() - ending.size()) + "}\n";
  }
  ASSERT_EQ(histories.size(), 3U);
  EXPECT_EQ(histories.begin()->first,
            R"({"metric":"orders","window_start":"2026-03-02T10:00:00.000Z",)"
            R"("window_end":"2026-03-02T10:05:00.000Z","key":{"tenant":"acme","region":"eu"}})");
  int minute = 0;
  for (const auto& [key, history] : histories) {
    const std::string from = fmt::format("2026-03-02T10:{:02}", std::exchange(minute, minute + 5));
    EXPECT_EQ(history,
              succeed({"revisions", "--format", "json", "--from", from, "--to", from + ":01"}).out);
  }
}

TEST_F(TopicSink, DeadLettersKeepTheirBytesAndSayWhy) {
  TestTopic topic(1);
  TestTopic letters(1);
  const std::string broken("{\"event_id\":\xff\0", 14);
  topic.send(
      {orderIn(0, "a", onTheDay("10:00")), {.value = broken, .timestamp = onTheDay("10:00")}});
  succeed(runOn(topic, {"--until-end", "--set", "sink.dead_letter_topic=" + letters.name()}));

  const std::vector<Message> sent = letters.readAll();
  ASSERT_EQ(sent.size(), 1U);
  EXPECT_EQ(sent[0].value, broken);
  EXPECT_THAT(sent[0].headers,
              ElementsAre(Pair("tidemark.reason", "invalid"),
                          Pair("tidemark.detail", HasSubstr("JSON")), Pair("tidemark.entry", "1"),
                          Pair("tidemark.origin", topic.name() + ", partition 0, offset 1")));
}

TEST_F(TopicSink, ASinkThatIsDownStopsNothingAndCatchesUpLater) {
  TestTopic topic(1);
  TestTopic sink(1);
  const DeadAddress nobody;
  topic.send(ordersIn(0, "a", 400));
  Process run(folder, runOn(topic, {"--set", "sink.brokers=" + nobody.text(), "--set",
                                    "sink.topic=" + sink.name()}));
  ASSERT_TRUE(
      eventually([&] { return status().run.sink.value_or(SinkReport()).downSince.has_value(); }));
  topic.send(ordersIn(0, "b", 5, onTheDay("10:07")));
  EXPECT_TRUE(eventuallyReads(405));
  EXPECT_THAT(status().run.sink->problem, HasSubstr(nobody.text()));
  EXPECT_TRUE(eventually([&] { return status().run.sink->waiting() > 0; }));
  EXPECT_THAT(finish(run).err, HasSubstr("not published yet"));

  succeed({"run", "--until-end", "--set", "sink.brokers="});
  EXPECT_EQ(std::ssize(sink.readAll()), status().health.revisions);
  EXPECT_EQ(status().run.sink->waiting(), 0);
}

TEST_F(TopicSink, AMessageThatIsTooLargeIsSkippedAndAuditedAndTheRestGoOut) {
  TestTopic sink(1, {{"max.message.bytes", "2000"}});
  std::string noise;
  for (int at = 0; at < 2000; ++at) noise += std::to_string(at * at % 9973);
  folder.write("orders.jsonl", orderLine("a", "10:00", "10:00", "1") +
                                   orderLine("b", "10:10", "10:10", "1", noise) +
                                   orderLine("c", "10:20", "10:20", "1"));
  EXPECT_THAT(
      succeed(runWithSink("orders.jsonl", brokerFact("address"), "sink.topic=" + sink.name())).err,
      HasSubstr(sink.name()));
  std::set<std::string> published;
  for (const Message& message : sink.readAll()) published.insert(*message.key);
  EXPECT_THAT(published, ElementsAre(HasSubstr("T10:00"), HasSubstr("T10:20")));
  EXPECT_EQ(status().run.sink->waiting(), 0);
  EXPECT_THAT(column("action", {"audit"}), testing::Contains("output_skipped"));
  EXPECT_THAT(status().alerts,
              testing::Contains(testing::Field(&Alert::kind, AlertKind::SkippedOutput)));
}

TEST_F(TopicSink, ATrialWritesNothing) {
  TestTopic topic(1);
  TestTopic sink(1);
  topic.send(ordersIn(0, "a", 3));
  succeed(runOn(topic, {"--until-end", "--trial", "--set", "sink.topic=" + sink.name()}));
  EXPECT_GT(status().health.revisions, 0);
  EXPECT_THAT(sink.readAll(), testing::IsEmpty());
  EXPECT_EQ(status().run.topic->group, "");
}

TEST_F(TopicSink, OneThatGainedPartitionsGetsTheHistoryAndTombstonesWhereKeysWere) {
  TopicConsumer sink(2);
  publish(sink, "a.db", sales({"10:01", "10:06", "10:11", "10:16", "10:21", "10:26", "10:31"}),
          {"--keep-open"});
  sink.topic.growTo(5);
  publish(sink, "a.db", sales({"12:00"}));
  EXPECT_EQ(sink.results(), resultsOf("a.db"));
  // What compaction would leave.
  std::map<std::pair<std::string, PartitionId>, std::optional<std::string>> last;
  for (const Message& message : sink.topic.readAll())
    last[{*message.key, message.partition}] = message.value;
  EXPECT_GT(std::erase_if(last, [](const auto& one) { return !one.second; }), 0U);
  EXPECT_EQ(last.size(), resultsOf("a.db").size());
}

TEST_F(TopicSink, WhatAnOvertakenEngineWritesLastIsWrittenOver) {
  TopicConsumer sink(1);
  publish(sink, "old.db", sales({"10:01", "10:06", "10:11"}));
  std::vector<Message> old = sink.topic.readAll();
  publish(sink, "new.db", sales({"10:01", "10:11", "11:00"}, "7"),
          {"--take-over-sink", "--keep-open"});
  sink.topic.send(old);
  publish(sink, "new.db", sales({"12:00"}));
  std::map<std::string, std::string> compacted;
  for (const Message& message : sink.topic.readAll()) compacted[*message.key] = *message.value;
  const std::string newest = std::to_string(*sink.generations().rbegin());
  EXPECT_THAT(compacted, testing::Each(Pair(testing::_, HasSubstr(newest))));
  EXPECT_EQ(sink.results(), resultsOf("new.db"));
}

TEST_F(TopicSink, WithoutTheRightToReadItTheOptionIsNeededOnce) {
  TopicConsumer sink(1);
  sink.topic.send({{.value = "anything"}});
  sink.topic.denyReading();
  const Outcome refused = tryToPublish(sink, "tidemark.db", sales({"10:01"}), {"--keep-open"});
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.err, HasSubstr("no right to read"));
  publish(sink, "tidemark.db", sales({"10:01", "10:06"}), {"--keep-open", "--take-over-sink"});
  sink.topic.send({{.value = "anything"}});
  publish(sink, "tidemark.db", sales({"12:00"}));
  EXPECT_EQ(status().run.sink->revisions.published, status().health.revisions);
}

TEST_F(TopicSink, AStoreThatPublishedBeforeThereWereGenerationsGoesOnInGenerationZero) {
  TopicConsumer sink(1);
  publish(sink, "tidemark.db", sales({"10:01", "10:06", "10:11"}), {"--keep-open"});
  std::vector<Message> messages = sink.topic.readAll();
  for (Message& message : messages)
    message.value = message.value->substr(0, message.value->find(",\"generation\"")) + '}';
  sink.topic.makeAgain();
  sink.topic.send(messages);
  {
    const std::unique_ptr<Database> db = openForWriting(folder.path("tidemark.db"), {}, {});
    RunReport report = storedReport(*db);
    report.sink = {.revisions = {sink.topic.name(), std::ssize(messages)}};
    storeReport(*db, report);
  }
  publish(sink, "tidemark.db", sales({"12:00"}));
  EXPECT_EQ(std::ssize(sink.topic.readAll()), status().health.revisions);
  EXPECT_THAT(*sink.topic.readAll().back().value, HasSubstr(R"("generation":0})"));
  EXPECT_EQ(sink.results(), resultsOf("tidemark.db"));
}

}  // namespace
}  // namespace tidemark::test
