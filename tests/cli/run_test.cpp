#include <gmock/gmock.h>

#include <csignal>

#include "tests/cli/program.h"

namespace tidemark::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class CliRun : public ProgramTest {
 protected:
  static constexpr std::int64_t kRecords = 20'000;

  // Slowed so much that it is still running when the test ends it.
  Outcome interruptMidway(int signal) const {
    const std::int64_t before = recordsRead();
    Process engine(folder, {"run", "orders.jsonl", "--speed", "60"});
    waitUntilRead(before + 1);
    engine.signal(signal);
    return engine.wait();
  }

  void expectResumedAsIfUninterrupted() const {
    EXPECT_LT(recordsRead(), kRecords);
    succeed({"run", "orders.jsonl"});
    succeed({"run", "orders.jsonl", "--store", "clean.db"});
    EXPECT_EQ(recordsRead(), kRecords);
    EXPECT_TRUE(succeed({"revisions"}).out == succeed({"revisions", "--store", "clean.db"}).out);
    succeed({"verify"});
  }

  void generateOrders() const {
    succeed({"generate", "orders.jsonl", "--records", std::to_string(kRecords)});
  }
};

TEST_F(CliRun, SummarisesOnStandardErrorAndReadsNothingTwice) {
  folder.write("in.jsonl", orderLine("a", "10:00", "10:00", "0.1") +
                               orderLine("a", "10:00", "10:01", "0.1") +
                               orderLine("b", "10:02", "10:02", "0.2"));
  const Outcome first = succeed({"run", "in.jsonl", "--store", "my shop.db"});
  EXPECT_EQ(first.out, "");
  EXPECT_THAT(first.err,
              AllOf(ContainsRegex("on time +2"), ContainsRegex("duplicate +1"),
                    HasSubstr("tidemark results --store 'my shop.db'"), Not(HasSubstr("\r"))));
  EXPECT_THAT(succeed({"run", "in.jsonl", "--store", "my shop.db"}).err,
              HasSubstr("No new records"));
  EXPECT_THAT(column("sum", {"results", "--store", "my shop.db"}), ElementsAre("0.30"));
}

TEST_F(CliRun, ResultsAreFilteredSortedAndLimited) {
  folder.write("in.jsonl", orderLine("a", "10:00", "10:00", "10") +
                               orderLine("b", "10:01", "10:01", "9", "Zenith") +
                               orderLine("c", "11:00", "11:00", "200"));
  succeed({"run", "in.jsonl", "--keep-open"});
  EXPECT_THAT(column("sum", {"results", "--final"}),
              testing::UnorderedElementsAre("10.00", "9.00"));
  EXPECT_THAT(column("sum", {"results", "--key", "tenant=Zenith"}), ElementsAre("9.00"));
  EXPECT_THAT(column("sum", {"results", "--text", "zen"}), ElementsAre("9.00"));
  EXPECT_THAT(column("sum", {"results", "--from", "2026-03-02T10:05"}), testing::Each("200.00"));
  EXPECT_THAT(column("sum", {"results", "--final", "--sort", "sum", "--desc", "--limit", "1"}),
              ElementsAre("10.00"));
  EXPECT_THAT(succeed({"results", "--key", "tenant=nobody"}).err, HasSubstr("No results match"));
}

TEST_F(CliRun, NamesTheSettingToTryWhenMuchIsQuarantined) {
  folder.write("in.jsonl", orderLine("a", "14:00", "14:00", "1") +
                               orderLine("b", "10:00", "14:01", "1") +
                               orderLine("c", "10:00", "14:02", "1"));
  const std::string summary = succeed({"run", "in.jsonl"}).err;
  EXPECT_THAT(summary, HasSubstr("--set lateness.allowed=5h"));
  succeed({"run", "in.jsonl", "--set", "lateness.allowed=5h", "--store", "advised.db"});
  EXPECT_THAT(column("quarantined", {"status", "--store", "advised.db"}), ElementsAre("0"));
}

TEST_F(CliRun, NamesKeepOpenWhenAnEarlierInputClosedTheWindow) {
  folder.write("first.jsonl", orderLine("a", "10:00", "10:00", "1"));
  folder.write("second.jsonl", orderLine("b", "10:01", "10:01", "1"));
  succeed({"run", "first.jsonl"});
  EXPECT_THAT(succeed({"run", "second.jsonl"}).err,
              AllOf(HasSubstr("--keep-open"), Not(HasSubstr("lateness.allowed"))));
}

TEST_F(CliRun, ResumesAfterKills) {
  generateOrders();
  for (int kills = 0; kills < 3; ++kills) EXPECT_EQ(interruptMidway(SIGKILL).status, 128 + SIGKILL);
  expectResumedAsIfUninterrupted();
}

TEST_F(CliRun, SavesAndLeavesWindowsOpenWhenAskedToStop) {
  generateOrders();
  for (const int signal : {SIGTERM, SIGINT}) {
    const Outcome outcome = interruptMidway(signal);
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.err, HasSubstr("Stopped and saved"));
  }
  EXPECT_THAT(column("engine.input_ended", {"status"}), ElementsAre("false"));
  expectResumedAsIfUninterrupted();
}

TEST_F(CliRun, KeepsASecondEngineOutAndStopsWhileItsInputIsSilent) {
  Process engine(folder, {"run", "-"});
  engine.feed(orderLine("a", "10:00", "10:00", "1"));
  waitUntilRead(1);
  folder.write("in.jsonl", orderLine("b", "10:01", "10:01", "1"));
  EXPECT_EQ(attempt({"run", "in.jsonl"}).status, 1);
  engine.signal(SIGTERM);
  EXPECT_EQ(engine.wait(true).status, 0);
  EXPECT_EQ(recordsRead(), 1);
}

TEST_F(CliRun, TheExampleLeavesSomethingOfEachKindToReview) {
  succeed({"run", TIDEMARK_EXAMPLES "/orders.toml"});
  EXPECT_THAT(column("reason", {"quarantine"}),
              testing::IsSupersetOf({"too_late", "past_cutoff", "invalid", "future", "conflict"}));
  succeed({"reconcile"});
}

}  // namespace
}  // namespace tidemark::test
