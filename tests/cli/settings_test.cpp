#include <gmock/gmock.h>

#include "engine/api/client.h"
#include "engine/runtime/local_client.h"
#include "tests/cli/program.h"

namespace tidemark::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class SettingsAcrossRuns : public ProgramTest {
 protected:
  // Each run has one more order, `hours` after 10:00.
  Outcome runWith(const std::string& pipelineFile, const Words& more = {}) {
    const std::string time = std::to_string(hour_++) + ":00";
    folder.write("orders.jsonl", orderLine(time, time, time, "1"));
    folder.write("pipeline.toml", pipelineFile);
    Words words{"run", "orders.jsonl", "--keep-open", "--config", "pipeline.toml"};
    words.insert(words.end(), more.begin(), more.end());
    return attempt(words);
  }
  [[nodiscard]] LocalClient client() const { return LocalClient(folder.path("tidemark.db")); }
  [[nodiscard]] Pipeline pipeline() const { return client().status().pipeline; }

 private:
  int hour_ = 10;
};

TEST_F(SettingsAcrossRuns, ADecisionStandsUntilTheFileSaysSomethingNew) {
  runWith("lateness.allowed = '10m'");
  client().decide(
      {.action = Action::PipelineChange, .settings = {"lateness.allowed=1h"}, .why = "phones"});
  EXPECT_THAT(runWith("lateness.allowed = '10m'").err, HasSubstr("lateness.allowed"));
  EXPECT_EQ(pipeline().lateness.allowed, 1h);
  runWith("lateness.allowed = '20m'");
  EXPECT_EQ(pipeline().lateness.allowed, 20min);
}

TEST_F(SettingsAcrossRuns, ATopicsDefaultRetentionDeletesNothingOfAStore) {
  runWith("");
  EXPECT_EQ(runWith("[source]\nbrokers = 'localhost:1'\ntopic = 'orders'").status, 0);
  EXPECT_EQ(pipeline().retention, std::nullopt);
}

TEST_F(SettingsAcrossRuns, AResultKeepsTheMetricOfItsFirstRevision) {
  runWith("name = 'old'");
  runWith("name = 'old'");
  runWith("name = 'new'");
  EXPECT_THAT(column("metric", {"results", "--to", "2026-03-02T11:30Z"}),
              ElementsAre("old", "new"));
  EXPECT_THAT(column("metric", {"revisions", "--to", "2026-03-02T10:30Z"}), testing::Each("old"));
}

TEST_F(SettingsAcrossRuns, AmountsCannotBeSwitchedOnInAStore) {
  runWith("fields.amount = ''");
  const Outcome refused = runWith("fields.amount = 'amount'");
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("fields.amount"));
}

TEST_F(SettingsAcrossRuns, SetOverridesABadValueInTheFile) {
  EXPECT_EQ(runWith("lateness.allowed = 'soon'", {"--set", "lateness.allowed=1h"}).status, 0);
}

TEST_F(SettingsAcrossRuns, AZoneWithoutEffectAndAPatternWithoutAYearAreRefused) {
  EXPECT_THAT(runWith("window.time_zone = 'Asia/Tokyo'").err, HasSubstr("window.time_zone"));
  EXPECT_THAT(runWith("fields.time_format = '%d/%m %H:%M'").err, HasSubstr("year"));
  EXPECT_EQ(recordsRead(), 0);
}

TEST_F(SettingsAcrossRuns, AHintRepeatsNoSecret) {
  const Outcome refused = runWith(
      "fields.amount = 'total'",
      {"--set", "source.kafka.sasl.password=hunter2", "--webhook", "http://127.0.0.1:1/hunter3"});
  EXPECT_THAT(refused.err, HasSubstr("fields.amount=amount"));
  EXPECT_THAT(refused.err, Not(HasSubstr("hunter")));
}

TEST_F(SettingsAcrossRuns, OnlyExactCsvLeavesOutTheGuardAgainstFormulas) {
  folder.write("phones.jsonl", orderLine("a", "10:00", "10:00", "1", R"(+49 x\u001b)"));
  succeed({"run", "phones.jsonl"});
  EXPECT_THAT(succeed({"results", "--format", "csv"}).out,
              testing::AllOf(HasSubstr("'+49 x"), Not(HasSubstr("\x1b"))));
  EXPECT_THAT(succeed({"results", "--format", "exact-csv"}).out, HasSubstr(",+49 x\x1b,"));
}

TEST_F(SettingsAcrossRuns, TooManyPartitionsAtOnceStopTheRunAndAHigherLimitGoesOn) {
  std::string lines;
  for (const std::string name : {"a", "b", "c"})
    lines += orderLine(name, "10:00", "10:00", "1").insert(1, R"("partition":")" + name + "\",");
  folder.write("three.jsonl", lines);
  const Outcome stopped = attempt({"run", "three.jsonl", "--set", "watermark.max_partitions=2"});
  EXPECT_EQ(stopped.status, 1);
  EXPECT_THAT(stopped.err, HasSubstr("watermark.max_partitions"));
  EXPECT_EQ(recordsRead(), 2);
  succeed({"run", "three.jsonl", "--set", "watermark.max_partitions=3"});
  EXPECT_EQ(recordsRead(), 3);
}

}  // namespace
}  // namespace tidemark::test
