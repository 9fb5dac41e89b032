#include <csignal>
#include <fstream>

#include "tests/kafka/fixture.h"

namespace tidemark::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

using Mishap = TopicTest;

const Words kToTheEnd{"--until-end", "--keep-open"};

TEST_F(Mishap, OffsetsThatCompactionRemovedArePassedOver) {
  TestTopic topic(1, {{"cleanup.policy", "compact"},
                      {"segment.ms", "60000"},
                      {"min.cleanable.dirty.ratio", "0.01"}});
  std::vector<Message> orders = ordersIn(0, "a", 20);
  for (std::size_t at = 0; at < orders.size(); ++at) orders[at].key = std::to_string(at / 5);
  topic.send(orders);
  Message last = orderIn(0, "last", onTheDay("10:03"));  // which closes the segment
  last.key = "last";
  topic.send({last});
  ASSERT_TRUE(eventually([&] { return topic.readAll().size() == 5; }));

  succeed(runOn(topic, kToTheEnd));
  EXPECT_EQ(fates(), FateCounts{.onTime = 5});
  EXPECT_EQ(status().run.topic->lagRecords(), 0);
  EXPECT_THAT(rows({"audit"}), testing::IsEmpty());
}

TEST_F(Mishap, ATombstoneIsAnInvalidEntryThatSaysSo) {
  TestTopic topic(2);
  topic.send({{.key = "gone", .partition = 1, .timestamp = onTheDay("10:00")},
              orderIn(1, "a", onTheDay("10:01"))});
  succeed(runOn(topic, kToTheEnd));

  EXPECT_EQ(fates(), (FateCounts{.onTime = 1, .quarantined = 1}));
  const JsonRow entry = rows({"quarantine", "list"}).at(0);
  EXPECT_EQ(entry.at("reason"), "invalid");
  EXPECT_THAT(entry.at("detail"), HasSubstr("tombstone"));
  EXPECT_EQ(entry.at("origin"), topic.name() + ", partition 1, offset 0");
}

TEST_F(Mishap, AMissingOrWildTimestampDoesNotCarryTheClockAway) {
  TestTopic topic(1, {{"message.timestamp.after.max.ms", std::to_string(INT64_MAX)}});
  std::vector<Message> orders = ordersIn(0, "a", 30);
  orders[3].timestamp = fromMillis(1);
  orders[5].timestamp = onTheDay("23:00");
  orders[27].timestamp = fromMillis(INT64_MAX / 2);
  topic.send(orders);
  Message unstamped = orderIn(0, "last", onTheDay("10:01"));
  unstamped.timestamp = fromMillis(-1);
  topic.send({unstamped});
  ASSERT_EQ(topic.readAll().back().timestamp, fromMillis(-1));
  succeed(runOn(topic, kToTheEnd));

  EXPECT_EQ(fates(), FateCounts{.onTime = 31});
  EXPECT_EQ(status().health.clock, onTheDay("10:01"));
}

TEST_F(Mishap, RecordsThatWereDeletedUnreadAreAuditedAndAlerted) {
  TestTopic topic(2);
  topic.send(ordersIn(1, "a", 10));
  succeed(runOn(topic, kToTheEnd));
  topic.send(ordersIn(1, "b", 20, onTheDay("10:01")));
  topic.deleteBefore(1, 25);

  EXPECT_THAT(succeed(runOn(topic, kToTheEnd)).err, HasSubstr("offsets 10 to 24 of partition 1"));
  succeed(runOn(topic, kToTheEnd));
  EXPECT_EQ(fates().read(), 15);
  EXPECT_THAT(column("action", {"audit"}), ElementsAre("records_lost"));
  EXPECT_THAT(status().run.topic->lost, ElementsAre(testing::Property(&LostRange::records, 15)));
  EXPECT_THAT(status().alerts,
              testing::Contains(testing::Field(&Alert::kind, AlertKind::LostRecords)));
}

TEST_F(Mishap, RecordsThatAreDeletedUnderARunAreAuditedToo) {
  TestTopic topic(1);
  topic.send(ordersIn(0, "a", 3));
  Process run(folder, runOn(topic));
  ASSERT_TRUE(eventuallyReads(3));

  run.signal(SIGSTOP);
  std::this_thread::sleep_for(std::chrono::seconds(1));  // until its last fetch is answered
  topic.send(ordersIn(0, "b", 10, onTheDay("10:01")));
  topic.deleteBefore(0, 9);
  run.signal(SIGCONT);

  EXPECT_TRUE(eventuallyReads(7));
  EXPECT_THAT(finish(run).err, HasSubstr("offsets 3 to 8 of partition 0"));
}

TEST_F(Mishap, ATopicThatIsMadeAgainStopsTheRunAndSaysHowToGoOn) {
  TestTopic topic(2);
  topic.send(ordersIn(0, "a", 10));
  Process run(folder, runOn(topic));
  ASSERT_TRUE(eventuallyReads(10));
  topic.makeAgain();
  const Outcome stopped = run.wait();
  EXPECT_EQ(stopped.status, 1);
  EXPECT_THAT(stopped.err, HasSubstr("--accept-new-topic"));
  EXPECT_THAT(status().run.failure, HasSubstr("made again"));

  // It has grown past the stored offset by now, so only its records give it away.
  topic.send(ordersIn(0, "b", 30, onTheDay("11:00")));
  const Outcome refused = attempt(runOn(topic, kToTheEnd));
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.err, HasSubstr("--accept-new-topic"));
  EXPECT_EQ(fates().read(), 10);

  for (int time = 0; time < 2; ++time) {
    succeed(runOn(topic, {"--until-end", "--keep-open", "--accept-new-topic"}));
    EXPECT_EQ(fates().read(), 40);
  }
  EXPECT_THAT(column("action", {"audit"}), ElementsAre("topic_replaced"));
}

TEST_F(Mishap, JsonOverSeveralLinesOrBehindARegistrysPrefixIsOneEvent) {
  TestTopic topic(1);
  std::vector<Message> orders = ordersIn(0, "a", 2);
  orders[0].value->insert(1, "\n  ").append("\r\n");
  orders[1].value->insert(0, std::string("\0\0\0\1\n", 5));
  topic.send(orders);
  succeed(runOn(topic, kToTheEnd));
  EXPECT_EQ(fates(), FateCounts{.onTime = 2});
}

TEST_F(Mishap, AvroAndProtobufWithoutARegistryAreRefusedWithTheSetting) {
  const std::map<std::string, std::string> payloads{
      {"Avro", std::string("\0\0\0\0\7\6o-1\10acme\2", 15)},
      {"Protobuf", std::string("\0\0\0\0\7\0\n\3o-1\20\5", 13)}};
  for (const auto& [name, payload] : payloads) {
    TestTopic topic(1);
    topic.send({{.value = payload}, {.value = payload}});
    const Outcome refused = attempt(runOn(topic));
    EXPECT_NE(refused.status, 0);
    EXPECT_THAT(refused.err, testing::AllOf(HasSubstr(name), HasSubstr("source.registry.url")));
    EXPECT_FALSE(exists(folder.path("tidemark.db")));
  }
}

TEST_F(Mishap, TheFormOfATopicsDatesIsFoundOnceAndKept) {
  TestTopic topic(1);
  const auto sendDated = [&](const std::string& date) {
    Message order = orderIn(0, date, onTheDay("10:00"));
    order.value->replace(order.value->find("2026-03-02T"), 24, date + " 10:00");
    topic.send({order});
  };
  sendDated("01/03/2026");
  EXPECT_THAT(attempt(runOn(topic, kToTheEnd)).err, HasSubstr("fields.time_format"));
  sendDated("28/02/2026");
  succeed(runOn(topic, kToTheEnd));
  sendDated("02/03/2026");
  succeed(runOn(topic, kToTheEnd));
  EXPECT_EQ(fates(), FateCounts{.onTime = 3});
  EXPECT_EQ(status().health.partitions.at(0).reached, onTheDay("10:00"));
}

TEST_F(Mishap, FieldsThatATopicLacksAreNamedBeforeAStoreIsMade) {
  TestTopic topic(1);
  topic.send(ordersIn(0, "a", 3));
  const Outcome refused = attempt(runOn(topic, {"--set", "fields.amount=total"}));
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("Fields found: event_id"));
  EXPECT_FALSE(exists(folder.path("tidemark.db")));
}

TEST_F(Mishap, RecordingARangeIsNotMisledByOneWildTimestamp) {
  TestTopic topic(1);
  std::vector<Message> orders = ordersIn(0, "a", 100);
  orders[5].timestamp = onTheDay("23:00");
  topic.send(orders);
  const auto recorded = [&](const std::string& option) {
    return std::ranges::count(succeed({"record", "--brokers", brokerFact("address"), "--topic",
                                       topic.name(), "--until-end", option, "2026-03-02T10:01Z"})
                                  .out,
                              '\n');
  };
  EXPECT_EQ(recorded("--to"), 59);
  EXPECT_EQ(recorded("--from"), 41);
}

TEST_F(Mishap, APartitionThatLostItsTailIsReadAgainOnlyFromWhereItDiffers) {
  TestTopic topic(2);
  const Words withoutIds{"--until-end", "--keep-open", "--accept-new-topic", "--set", "fields.id="};
  topic.send(ordersIn(0, "a", 10));
  topic.send(ordersIn(1, "b", 10));
  succeed(runOn(topic, withoutIds));
  topic.makeAgain();
  topic.send(ordersIn(0, "a", 10));
  topic.send(ordersIn(1, "b", 7));
  topic.send(ordersIn(1, "c", 5, onTheDay("10:01")));
  succeed(runOn(topic, withoutIds));
  EXPECT_EQ(fates().read(), 25);
}

TEST_F(Mishap, AFlippedBitIsNeverCountedAndTheRunSaysWhyItCannotGoOn) {
  TestTopic topic(1, {{"compression.type", "uncompressed"}});
  topic.send(ordersIn(0, "a", 3));
  succeed(runOn(topic, kToTheEnd));
  topic.send(ordersIn(0, "damaged", 1, onTheDay("10:01")));
  const std::string log = brokerPath("data/" + topic.name() + "-0/00000000000000000000.log");
  const std::size_t place = contentOf(log).find("damaged");
  ASSERT_NE(place, std::string::npos);
  std::fstream(log, std::ios::in | std::ios::out)
      .seekp(static_cast<std::streamoff>(place))
      .put('D');

  const Outcome failed = attempt(runOn(topic, kToTheEnd));
  EXPECT_EQ(failed.status, 1);
  EXPECT_THAT(failed.err, HasSubstr("CRC"));
  EXPECT_EQ(fates().read(), 3);
}

}  // namespace
}  // namespace tidemark::test
