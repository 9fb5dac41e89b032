#include <csignal>
#include <random>
#include <set>
#include <sstream>

#include "engine/clock/wall_clock.h"
#include "engine/health/diagnosis.h"
#include "tests/kafka/fixture.h"

namespace tidemark::test {
namespace {

using namespace std::chrono_literals;

class Live : public TopicTest {
 protected:
  [[nodiscard]] bool eventuallyHasWatermarkPast(Time time) const {
    return eventually([&] { return status().health.watermark > time; });
  }
};
using BrokerOutage = Live;

TEST_F(Live, BeingSuspendedMakesNothingLate) {
  TestTopic topic(4);
  LiveOrders orders(topic, 4);
  // Each fetch brings one batch, so one partition is always ahead of the others.
  Process run(folder, runLiveOn(topic, {"--set", "source.kafka.fetch.max.bytes=1000", "--set",
                                        "source.kafka.message.max.bytes=1000"}));
  ASSERT_TRUE(eventuallyHasWatermarkPast(Time()));
  ASSERT_TRUE(eventuallyIs(EngineState::Live));

  run.signal(SIGSTOP);
  EXPECT_TRUE(eventually([&] { return diagnose(status()).condition == Condition::Suspended; }));
  EXPECT_EQ(status().engine, EngineState::Behind);
  const Time resumed = wallClockNow();
  run.signal(SIGCONT);

  EXPECT_TRUE(eventuallyHasWatermarkPast(resumed));
  EXPECT_TRUE(eventuallyIs(EngineState::Live));
  const std::int64_t sent = orders.stop();
  EXPECT_TRUE(eventuallyReads(sent));
  EXPECT_EQ(fates(), FateCounts{.onTime = sent});
  finish(run);
}

TEST_F(BrokerOutage, MakesNothingLateOrIdleThoughProducersComeBackApart) {
  TestTopic topic(2);
  // Long enough that the broker's own shutdown makes no partition idle.
  Process run(folder, runLiveOn(topic, {"--set", "watermark.idle_timeout=5s"}));
  LiveOrders orders(topic, 2);
  ASSERT_TRUE(eventuallyHasWatermarkPast(Time()));
  const std::int64_t before = orders.stop();

  const Time began = wallClockNow();
  stopBroker();
  EXPECT_TRUE(eventuallyIs(EngineState::Disconnected));
  EXPECT_TRUE(eventually([&] { return status().run.topic->problem.starts_with("Cannot reach"); }));
  EXPECT_EQ(diagnose(status()).condition, Condition::BrokerUnreachable);
  const std::optional<Time> clock = status().health.clock;
  Producer retrying({brokerFact("address")}, topic.name());
  for (const Message& order : ordersIn(0, "a", 7, began)) EXPECT_TRUE(retrying.send(order));
  // Only time passing can show that an outage longer than idle_timeout makes nothing idle.
  std::this_thread::sleep_until(began + 7s);
  EXPECT_EQ(status().health.clock, clock);
  startBroker();

  EXPECT_TRUE(retrying.flush(60s));
  EXPECT_TRUE(eventuallyIs(EngineState::Behind));
  EXPECT_TRUE(eventually([&] {
    const Status now = status();
    return now.health.activity.fates.read() + now.run.topic->lagRecords() == before + 7;
  }));
  topic.send(ordersIn(1, "b", 7, began));

  EXPECT_TRUE(eventuallyReads(before + 14));
  EXPECT_EQ(fates(), FateCounts{.onTime = before + 14});
  EXPECT_TRUE(eventually([&] { return status().run.caughtUp; }));
  EXPECT_THAT(finish(run).err, testing::HasSubstr("again"));
}

TEST_F(Live, EveryOffsetHasOneFateAndIsPublishedThroughKills) {
  TestTopic topic(4);
  TestTopic sink(2);
  // Without ids, a record that is read twice is counted twice.
  const Words words = runLiveOn(topic, {"--set", "fields.id=", "--set", "emit.early_every=100ms",
                                        "--set", "sink.topic=" + sink.name()});
  LiveOrders orders(topic, 4);
  std::mt19937 random(testing::UnitTest::GetInstance()->random_seed());
  for (int kill = 0; kill < 8; ++kill) {
    const std::int64_t read = fates().read();
    Process run(folder, words);
    if (kill % 2 == 1) {
      ASSERT_TRUE(eventually([&] { return fates().read() > read; }));
    }
    std::this_thread::sleep_for(Duration(random() % 900));
  }
  const std::int64_t sent = orders.stop();
  succeed({"run", "--until-end"});

  EXPECT_EQ(fates().read(), sent);
  const std::string journal = succeed({"record"}).out;
  for (std::int64_t index = 0; index < sent; ++index) {
    const std::string place = fmt::format(R"("partition":{},"offset":{},)", index % 4, index / 4);
    ASSERT_NE(journal.find(place), std::string::npos) << place;
  }
  succeed({"verify"});

  std::set<std::string> published;
  for (const Message& message : sink.readAll()) published.insert(*message.value);
  std::set<std::string> stored;
  std::istringstream lines(succeed({"revisions", "--format", "json"}).out);
  // No kill may start another generation.
  const Generation generation = status().run.sink->revisions.generation();
  for (std::string line; std::getline(lines, line);) {
    line.pop_back();
    stored.insert(fmt::format(R"({},"generation":{}}})", line, generation));
  }
  EXPECT_EQ(published, stored);
}

TEST_F(Live, APartitionThatNeverHadARecordHoldsNothingBack) {
  TestTopic topic(3);
  topic.send(ordersIn(1, "a", 600));
  Process run(folder, runOn(topic, {"--set", "watermark.idle_timeout=1000d"}));

  ASSERT_TRUE(eventuallyReads(600));
  EXPECT_EQ(status().health.watermark, onTheDay("10:09:49"));
  EXPECT_THAT(column("kind", {"revisions"}), testing::Contains("on_time"));
  finish(run);
}

TEST_F(Live, TicksMoveTheClockOfAQuietTopic) {
  TestTopic topic(1);
  const Time placed = wallClockNow();
  topic.send({orderIn(0, "a", placed)});
  Process run(folder, runLiveOn(topic, {"--set", "watermark.when_all_idle=advance", "--set",
                                        "lateness.allowed=0s"}));
  ASSERT_TRUE(eventuallyHasWatermarkPast(placed + 1s));
  EXPECT_THAT(column("kind", {"revisions"}), testing::ElementsAre("on_time", "final"));
  EXPECT_TRUE(eventuallyIs(EngineState::Quiet));

  // Only the ticks have closed its window, and a recording must keep that.
  topic.send({orderIn(0, "b", placed)});
  ASSERT_TRUE(eventuallyReads(2));
  finish(run);
  succeed({"record", "journal.jsonl"});
  succeed({"run", "journal.jsonl", "--store", "replay.db", "--set", "window.size=1s", "--set",
           "watermark.out_of_orderness=1s", "--set", "watermark.idle_timeout=2s", "--set",
           "watermark.when_all_idle=advance", "--set", "lateness.allowed=0s"});
  for (const char* store : {"tidemark.db", "replay.db"}) {
    EXPECT_THAT(column("reason", {"quarantine", "list", "--store", store}),
                testing::ElementsAre("too_late"));
  }
}

TEST_F(Live, APartitionThatIsAddedIsReadFromItsBeginning) {
  TestTopic topic(1);
  Process run(folder, runOn(topic, {"--set", "source.start=latest"}));
  ASSERT_TRUE(eventually([&] { return status().run.caughtUp; }));

  run.signal(SIGSTOP);  // so that the records are there before it knows of the partition
  topic.growTo(3);
  topic.send(ordersIn(2, "a", 5, wallClockNow()));
  run.signal(SIGCONT);

  EXPECT_TRUE(eventuallyReads(5));
  EXPECT_EQ(status().run.topic->partitions.size(), 3U);
  finish(run);
}

TEST_F(Live, TransactionsCountOnceCommittedAndBlockWhileOpen) {
  TestTopic topic(2);
  Transactions transactions(topic);
  transactions.send(0, orderAt("kept", wallClockNow()));
  transactions.commit();
  transactions.send(0, orderAt("aborted", wallClockNow()));
  transactions.abort();
  Process run(folder, runLiveOn(topic));
  const auto isLevel = [&] {
    const Status now = status();
    return now.run.caughtUp && now.run.topic->lagRecords() == 0;
  };
  ASSERT_TRUE(eventuallyReads(1));
  ASSERT_TRUE(eventually(isLevel));

  transactions.send(0, orderAt("open", wallClockNow()));
  const Time opened = wallClockNow();
  ASSERT_TRUE(eventually([&] { return status().run.topic->blocked(); }));
  topic.send({orderIn(1, "behind it", wallClockNow() + 3s)});
  ASSERT_TRUE(eventually([&] { return status().run.topic->partitions[1].end == 1; }));
  const Status blocked = status();
  EXPECT_EQ(blocked.engine, EngineState::Behind);
  EXPECT_TRUE(blocked.run.topic->partitions[0].blocked);
  EXPECT_FALSE(blocked.run.topic->partitions[1].blocked);
  EXPECT_LE(blocked.health.clock, opened);
  EXPECT_EQ(blocked.health.activity.fates.read(), 1);
  EXPECT_THAT(succeed(runOn(topic, {"--until-end", "--store", "other.db"})).err,
              testing::HasSubstr("An open transaction blocks partition 0"));

  transactions.commit();
  EXPECT_TRUE(eventuallyReads(3));
  EXPECT_TRUE(eventually(isLevel));
  EXPECT_EQ(fates(), FateCounts{.onTime = 3});
  finish(run);
}

}  // namespace
}  // namespace tidemark::test
