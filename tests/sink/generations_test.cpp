#include <csignal>
#include <random>

#include "engine/health/diagnosis.h"
#include "tests/sink/consumer.h"

namespace tidemark::test {
namespace {

using testing::Contains;
using testing::Field;
using testing::HasSubstr;
using testing::SizeIs;

// The same rules hold for a topic and for a table.
class Generations : public SinkTest, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    SinkTest::SetUp();
    if (IsSkipped()) return;
    sink = GetParam() == "topic" ? std::unique_ptr<Consumer>(std::make_unique<TopicConsumer>())
                                 : std::make_unique<TableConsumer>();
  }

  void expectRefusal(const std::string& store, const std::string& lines, const Words& more = {}) {
    const SeenResults before = sink->results();
    const Outcome outcome = tryToPublish(*sink, store, lines, more);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("--take-over-sink"));
    EXPECT_EQ(sink->results(), before);
  }

  // One a second from `first` on, of seven tenants in turn.
  static std::string steadyOrders(const std::string& first, int count) {
    std::string lines;
    for (int at = 0; at < count; ++at) {
      const std::string time = formatIso(onTheDay(first) + std::chrono::seconds(at)).substr(11, 8);
      lines += sales({time}, "1", fmt::format("t{}", at % 7));
    }
    return lines;
  }

  [[nodiscard]] bool hasProblem(Condition condition) const {
    return std::ranges::count(findProblems(status()), condition, &Diagnosis::condition) > 0;
  }

  std::unique_ptr<Consumer> sink;
  const std::string morning = sales({"10:01", "10:06", "10:11"});
  const std::string noon = sales({"12:01", "12:06"});
  const std::string mended =
      sales({"10:01"}, "11") + sales({"10:06"}, "10", "birch") + sales({"10:11"});
};

TEST_P(Generations, RestartsAndAMovedStoreKeepTheirs) {
  publish(*sink, "a.db", morning, {"--keep-open"});
  succeed({"backup", "moved.db", "--store", "a.db"});
  publish(*sink, "moved.db", noon);
  EXPECT_THAT(sink->generations(), SizeIs(1));
  EXPECT_EQ(sink->results(), resultsOf("moved.db"));
}

TEST_P(Generations, ARebuiltStoreIsRefusedUntilItTakesOverAndThenCorrectsOnlyItsOwnTime) {
  publish(*sink, "old.db", sales({"07:01"}) + morning + noon);
  expectRefusal("new.db", mended);
  publish(*sink, "new.db", mended, {"--take-over-sink"});
  EXPECT_EQ(sink->results(), (SeenResults{{"orders 07:00 acme", "1 10.00"},
                                          {"orders 10:00 acme", "1 11.00"},
                                          {"orders 10:05 birch", "1 10.00"},
                                          {"orders 10:10 acme", "1 10.00"},
                                          {"orders 12:00 acme", "1 10.00"},
                                          {"orders 12:05 acme", "1 10.00"}}));
  EXPECT_THAT(column("action", {"audit", "--store", "new.db"}), Contains("sink_taken_over"));
  expectRefusal("old.db", sales({"13:00"}));
}

TEST_P(Generations, AStoreWithTheSameResultsIsStillAnotherStore) {
  publish(*sink, "old.db", morning);
  publish(*sink, "new.db", morning, {"--trial"});
  expectRefusal("new.db", noon);
}

TEST_P(Generations, ARestoredBackupRetractsWhatItNeverMakesAsItCatchesUp) {
  publish(*sink, "a.db", morning, {"--keep-open"});
  succeed({"backup", "restored.db", "--store", "a.db"});
  publish(*sink, "a.db", noon);
  expectRefusal("restored.db", sales({"11:00"}), {"--keep-open"});
  publish(*sink, "restored.db", sales({"11:00"}), {"--keep-open", "--take-over-sink"});
  publish(*sink, "restored.db", sales({"12:06"}, "7") + sales({"13:00"}));
  EXPECT_EQ(sink->results(), resultsOf("restored.db"));
}

TEST_P(Generations, ABackupThatWentItsOwnWayIsRefusedThoughItHasAsManyRevisions) {
  publish(*sink, "a.db", morning, {"--keep-open"});
  succeed({"backup", "restored.db", "--store", "a.db"});
  publish(*sink, "a.db", noon);
  publish(*sink, "restored.db", sales({"12:01", "12:06", "12:11"}, "99"), {"--trial"});
  expectRefusal("restored.db", sales({"14:00"}));
}

TEST_P(Generations, AResultThatWasRetractedComesBackWithALateEvent) {
  publish(*sink, "old.db", morning);
  publish(*sink, "new.db", mended + sales({"10:20"}), {"--take-over-sink", "--keep-open"});
  EXPECT_FALSE(sink->results().contains("orders 10:05 acme"));
  publish(*sink, "new.db", orderLine("late", "10:07", "10:21", "3"));
  EXPECT_EQ(sink->results(), resultsOf("new.db"));
}

TEST_P(Generations, ATakeOverWithOtherKeysLeavesNoneOfTheOldResults) {
  publish(*sink, "old.db", morning);
  publish(*sink, "new.db", morning, {"--take-over-sink", "--set", R"(fields.keys=["region"])"});
  EXPECT_EQ(sink->results(), resultsOf("new.db"));
}

TEST_P(Generations, AnotherMetricSharesTheSinkAndARenameToItIsRefused) {
  publish(*sink, "a.db", morning, {"--keep-open"});
  publish(*sink, "b.db", mended, {"--set", "name=refunds", "--keep-open"});
  publish(*sink, "a.db", noon);
  SeenResults both = resultsOf("a.db");
  both.merge(resultsOf("b.db"));
  EXPECT_EQ(sink->results(), both);
  expectRefusal("b.db", noon, {"--set", "name=orders"});
}

TEST_P(Generations, ASinkThatLostEverythingGetsTheHistoryEvenIfOthersHaveFilledIt) {
  publish(*sink, "a.db", morning, {"--keep-open"});
  const Generation first = *sink->generations().begin();
  sink->deleteAll();
  publish(*sink, "b.db", steadyOrders("10:00", 600), {"--set", "name=refunds"});
  publish(*sink, "a.db", noon);
  SeenResults both = resultsOf("a.db");
  both.merge(resultsOf("b.db"));
  EXPECT_EQ(sink->results(), both);
  EXPECT_GT(*sink->generations().rbegin(), first);
}

TEST_P(Generations, AnEngineThatIsOvertakenStopsPublishingReadsOnAndAlerts) {
  Process run(folder, joined({"run", "-"}, sink->options()));
  run.feed(steadyOrders("10:00", 1200));
  ASSERT_TRUE(eventuallyReads(1200));
  ASSERT_TRUE(eventually([&] { return !sink->results().empty(); }));
  publish(*sink, "new.db", mended, {"--take-over-sink"});
  ASSERT_TRUE(eventually([&] { return hasProblem(Condition::SinkTaken); }));
  EXPECT_THAT(status().alerts, Contains(Field(&Alert::kind, AlertKind::SinkTaken)));
  const SeenResults before = sink->results();
  run.feed(steadyOrders("11:00", 600));
  EXPECT_EQ(run.wait().status, 1);
  EXPECT_EQ(fates().read(), 1800);
  EXPECT_EQ(sink->results(), before);
}

TEST_P(Generations, KillsAtAnyPointOfATakeOverLoseNothing) {
  publish(*sink, "old.db", sales({"10:01", "10:31", "10:46"}, "5", "gone"));
  const Words words =
      joined({"run", folder.write("steady.jsonl", steadyOrders("10:00", 3000))}, sink->options());
  std::mt19937 random(18);  // NOLINT(bugprone-random-generator-seed): the same kills each time
  const auto hasTakenOver = [&] {
    return status().run.sink &&
           (status().run.sink->revisions.replaced || status().run.sink->table.replaced);
  };
  for (int kills = 0; kills < 8 || !hasTakenOver(); ++kills) {
    Process run(folder, joined(joined(words, {"--speed", "400"}),
                               hasTakenOver() ? Words() : Words{"--take-over-sink"}));
    std::this_thread::sleep_for(Duration(random() % 1200));
    run.signal(SIGKILL);
    ASSERT_NE(run.wait().status, 1);
  }
  succeed(words);
  EXPECT_EQ(sink->results(), resultsOf("tidemark.db"));
}

TEST_P(Generations, AStoreThatIsRebuiltFromTheJournalGoesOnInTheTopicAndCountsNothingTwice) {
  TestTopic orders(2);
  const Words following =
      joined({"--until-end", "--keep-open", "--set", "fields.id="}, sink->options());
  const Words mending{"--store", "new.db", "--set", "computed.amount=amount * 3"};
  orders.send(ordersIn(0, "a", 400));
  orders.send(ordersIn(1, "b", 400));
  succeed(runOn(orders, following));
  succeed({"record", "journal.jsonl"});
  orders.send(ordersIn(1, "c", 100, onTheDay("10:07")));
  succeed(runOn(orders, following));

  succeed(
      joined({"run", "journal.jsonl", "--trial", "--keep-open", "--set", "fields.id="}, mending));
  succeed(
      joined(runOn(orders, joined({"--until-end", "--take-over-sink"}, sink->options())), mending));
  EXPECT_EQ(sink->results(), (SeenResults{{"orders 10:00 acme", "600 1800.00"},
                                          {"orders 10:05 acme", "300 900.00"}}));
}

using SinkOutage = Generations;

TEST_P(SinkOutage, StopsNoReadingAndTheSinkCatchesUp) {
  Process run(folder, joined({"run", "-"}, sink->options()));
  run.feed(steadyOrders("10:00", 1200));
  ASSERT_TRUE(eventually([&] { return !sink->results().empty(); }));
  sink->stopServer();
  run.feed(steadyOrders("10:20", 1200));
  EXPECT_TRUE(eventuallyReads(2400));
  EXPECT_TRUE(eventually([&] { return hasProblem(Condition::OutputFailing); }));
  EXPECT_TRUE(eventually([&] { return status().run.sink->waiting() > 0; }));
  sink->startServer();
  EXPECT_TRUE(eventually([&] { return !hasProblem(Condition::OutputFailing); }));
  EXPECT_EQ(run.wait().status, 0);
  EXPECT_EQ(sink->results(), resultsOf("tidemark.db"));
  EXPECT_THAT(sink->generations(), SizeIs(1));
}

const auto kSinkKinds = testing::Values("topic", "table");
const auto kByKind = [](const auto& test) { return test.param; };
INSTANTIATE_TEST_SUITE_P(Each, Generations, kSinkKinds, kByKind);
INSTANTIATE_TEST_SUITE_P(Each, SinkOutage, kSinkKinds, kByKind);

}  // namespace
}  // namespace tidemark::test
