#include <set>

#include "tests/kafka/fixture.h"

namespace tidemark::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

class Publishing : public TopicTest {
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

TEST_F(Publishing, RevisionsAreInOrderUnderAKeyThatCompactionCanUse) {
  TestTopic sink(3);
  const Words words =
      runWithSink(writeOrders(900), brokerFact("address"), "sink.topic=" + sink.name());
  succeed(words);
  succeed(words);  // which has nothing to repeat

  std::map<std::string, std::string> histories;
  for (const Message& message : sink.readAll()) histories[*message.key] += *message.value + '\n';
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

TEST_F(Publishing, DeadLettersKeepTheirBytesAndSayWhy) {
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

TEST_F(Publishing, ASinkThatIsDownStopsNothingAndCatchesUpLater) {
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
  EXPECT_GT(status().run.sink->waiting(), 0);
  EXPECT_THAT(finish(run).err, HasSubstr("not published yet"));

  succeed({"run", "--until-end", "--set", "sink.brokers="});
  EXPECT_EQ(std::ssize(sink.readAll()), status().health.revisions);
  EXPECT_EQ(status().run.sink->waiting(), 0);
}

TEST_F(Publishing, AMessageThatIsTooLargeIsSkippedAndAuditedAndTheRestGoOut) {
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

TEST_F(Publishing, ATrialWritesNothing) {
  TestTopic topic(1);
  TestTopic sink(1);
  topic.send(ordersIn(0, "a", 3));
  succeed(runOn(topic, {"--until-end", "--trial", "--set", "sink.topic=" + sink.name()}));
  EXPECT_GT(status().health.revisions, 0);
  EXPECT_THAT(sink.readAll(), testing::IsEmpty());
  EXPECT_EQ(status().run.topic->group, "");
}

}  // namespace
}  // namespace tidemark::test
