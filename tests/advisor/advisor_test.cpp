#include "engine/advisor/advisor.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <fstream>
#include <sstream>

#include "engine/advisor/analysis_report.h"
#include "engine/advisor/recommendation.h"
#include "engine/config/pipeline_file.h"
#include "engine/demo/traffic.h"
#include "engine/runtime/local_client.h"
#include "engine/runtime/run.h"
#include "tests/support/engine/driver.h"

namespace tidemark::test {
namespace {

using namespace std::chrono_literals;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

LatenessAnalysis analysisOf(Driver& run, const AnalysisPlan& plan = {},
                            const Lines& overrides = {}) {
  const Pipeline stored = run.client().status().pipeline;
  return LocalClient(run.store()).analyseLateness(withOverrides(stored, overrides), plan);
}

// An order a second from 00:00. Every `stragglers`th is for 100.00, and comes 12 minutes late.
void sendSteadyOrders(Driver& run, int count, int stragglers) {
  const Time start = Moment("00:00").time;
  for (int nth = 1; nth <= count; ++nth) {
    const Time now = start + nth * 1s;
    const bool late = nth % stragglers == 0 && nth > 1000;
    run.at(now + 1s).send({std::to_string(nth), late ? now - 12min : now, late ? 100 : 1});
  }
}

Goal goalOfPercent(std::string_view percent, std::optional<std::int64_t> maxState = {}) {
  return {*Decimal::parse(percent), maxState};
}

TEST(Advisor, RecommendsTheShortestWaitThatMeetsTheTarget) {
  Driver run({"window.size=1m", "lateness.allowed=5m", "lateness.cutoff=10m"});
  sendSteadyOrders(run, 4000, 200);
  const LatenessAnalysis analysis = analysisOf(run);

  const Recommendation strict = recommend(analysis, {});
  EXPECT_EQ(strict.choice, (LatenessChoice{0s, 15min}));
  EXPECT_TRUE(strict.meetsGoal);
  EXPECT_EQ(strict.headline, "Allow 15m with out_of_orderness 0s.");
  EXPECT_THAT(strict.detail, HasSubstr("The present 5m with out_of_orderness 0s counts 99.62%."));
  EXPECT_THAT(strict.warnings, IsEmpty());
  EXPECT_EQ(pipelineLines(analysis.pipeline, *analysis.find(*strict.choice)),
            "[watermark]\nout_of_orderness = \"0s\"\n\n"
            "[lateness]\nallowed = \"15m\"\ncutoff = \"15m\"\n");
  EXPECT_EQ(recommend(analysis, goalOfPercent("99.625")).choice, (LatenessChoice{0s, 0s}));
  EXPECT_EQ(recommend(analysis, goalOfPercent("99.626")).choice, strict.choice);

  const Forecast& present = analysis.present();
  EXPECT_EQ(present.missed().sum, whole(1500));
  EXPECT_DOUBLE_EQ(present.missed().shareOfMoney(present.events()), 1500.0 / 5485);
  EXPECT_THAT(present.toOnTime,
              testing::Optional(testing::AllOf(testing::Ge(1s), testing::Lt(2s))));
  EXPECT_THAT(present.toFinal,
              testing::Optional(testing::AllOf(testing::Ge(301s), testing::Lt(302s))));

  const Recommendation tight = recommend(analysis, goalOfPercent("99.9", present.peakStateBytes));
  EXPECT_FALSE(tight.meetsGoal);
  EXPECT_EQ(tight.choice, (LatenessChoice{0s, 0s}));
  EXPECT_THAT(tight.detail, HasSubstr("To allow 15m with out_of_orderness 0s would reach"));
  EXPECT_EQ(recommend(analysis, goalOfPercent("99.9", 100)).choice, std::nullopt);
}

TEST(Advisor, HoldsBackTheFirstResultWhereDisorderIsCommon) {
  Driver run({"window.size=10s"});
  for (int nth = 0; nth < 600; ++nth) {
    const Time now = Moment("10:00").time + nth * 1s;
    run.at(now).send({std::to_string(nth), nth % 2 == 0 ? now : now - 4s});
  }
  EXPECT_EQ(recommend(analysisOf(run), {}).choice, (LatenessChoice{5s, 0s}));
}

TEST(Advisor, WarnsOfARecordingThatCannotTell) {
  Driver run;
  EXPECT_EQ(recommend(analysisOf(run), {}).headline, "There are no events to judge by.");
  run.at("10:00").send({"1", "10:00"});
  run.at("10:01").send({"2", "10:01"});
  run.at("10:01").send({.kind = Event::Kind::Garbage});
  EXPECT_THAT(recommend(analysisOf(run), {}).warnings,
              ElementsAre(HasSubstr("it has 2 events, and a target of 99.9% takes 3,000"),
                          HasSubstr("it covers 1 min"), HasSubstr("no arrival times"),
                          HasSubstr("33.3% of the records are invalid")));
  run.endInput();
  run.at("10:02").send({"3", "10:02"});
  const Recommendation advice = recommend(analysisOf(run), {});
  EXPECT_THAT(advice.headline, HasSubstr("No wait reaches 99.9%."));
  EXPECT_THAT(advice.warnings, Contains(HasSubstr("--keep-open")));
}

TEST(Advisor, WeighsARefundLikeASale) {
  Driver run({"lateness.allowed=0s"});
  run.at("10:10").send({"1", "10:10", 60});
  run.at("10:10").send({"2", "10:00", 20});
  run.at("10:10").send({"3", "10:00", -20});
  const Forecast present = analysisOf(run).present();
  EXPECT_EQ(present.missed().sum, Decimal());
  EXPECT_DOUBLE_EQ(present.missed().shareOfMoney(present.events()), 0.4);
}

TEST(Advisor, ProfilesPartitionsAndKeysWorstFirst) {
  Driver run;
  run.at("10:00").send({"1", "10:00", 1, "prompt", "", "0"});
  run.at("11:00").send({"2", "11:00", 1, "prompt", "", "0"});
  run.at("11:00").send({"3", "10:00", 1, "slow", "", "1"});
  run.at("11:00").send({"3", "10:00", 1, "slow", "", "1"});
  const LatenessAnalysis analysis = analysisOf(run);
  ASSERT_EQ(analysis.keys.size(), 2);
  EXPECT_EQ(analysis.partitions.at(0).name, "1");
  const LatenessProfile& slow = analysis.keys[0];
  EXPECT_EQ(describeKey(slow.name), "slow");
  EXPECT_EQ(slow.longest, 1h);
  EXPECT_EQ(slow.bins.back().missed, 1);
  EXPECT_LE(LatenessProfile::startOfBin(slow.bins.size() - 1), 1h);
  EXPECT_GT(LatenessProfile::startOfBin(slow.bins.size()), 1h);
  EXPECT_EQ(analysis.overall.total.events(), 3);
}

TEST(Advisor, ProfilesEventsThatCameAfterTheirWindowExpired) {
  Driver run({"lateness.cutoff=1h"});
  run.at("13:00").send({"1", "13:00"});
  run.at("13:00").send({"2", "10:00"});
  const LatenessAnalysis analysis = analysisOf(run, {}, {"store.retention=1h"});
  EXPECT_EQ(analysis.present().expired.count, 1);
  EXPECT_EQ(analysis.overall.total.missed, 1);
  EXPECT_EQ(analysis.overall.longest, 3h);
}

TEST(Advisor, ShowsNoPercentileAboveTheLongestLateness) {
  Driver run;
  run.at("10:00:09.605").send({"1", "10:00"});
  const LatenessAnalysis analysis = analysisOf(run);
  std::ostringstream out;
  writeAnalysisTables(out, analysis, recommend(analysis, {}));
  EXPECT_THAT(out.str(), HasSubstr("p50 9.6 s, p95 9.6 s, p99 9.6 s, p99.9 9.6 s, longest 9.6 s"));
}

TEST(Advisor, TakesARangeOfArrivalsAndOtherFields) {
  Driver run;
  for (int minute = 0; minute < 9; ++minute) {
    const Time now = Moment("10:00").time + minute * 1min;
    run.at(now).send({std::to_string(minute % 2), now});
    run.at(now + 30s).send({std::to_string(minute % 2), now});
    run.change({fmt::format("emit.max_corrections={}", minute)});
  }
  const AnalysisPlan plan{.arrivals = {Moment("10:02:30").time, Moment("10:06:30").time}};
  const LatenessAnalysis analysis = analysisOf(run, plan);
  EXPECT_EQ(analysis.recording.clock, (TimeRange{Moment("10:02:30").time, Moment("10:06").time}));
  EXPECT_EQ(analysis.present().duplicates, 6);
  EXPECT_EQ(analysisOf(run, plan, {R"(fields.id="")"}).present().onTime.count, 8);
}

TEST(Advisor, GivesUpOnWaitsThatTakeTooMuchMemory) {
  Driver run({"window.size=1s", "lateness.allowed=1m"});
  sendSteadyOrders(run, 2000, 200);
  const LatenessAnalysis analysis =
      analysisOf(run, {{{0s}, {2min, 1h}}}, {"store.max_state=64KiB"});
  EXPECT_EQ(analysis.find({0s, 1h}), nullptr);
  EXPECT_EQ(analysis.fatesOf(analysis.present()), run.health().activity.fates);
  EXPECT_THAT(recommend(analysis, {}).warnings, Contains(HasSubstr("were given up")));
}

TEST(Advisor, NeverRoundsAShareUp) {
  EXPECT_EQ(describeFineRatio(0.999), "99.900%");
  EXPECT_EQ(describeFineRatio(0.998999), "99.89%");
  EXPECT_EQ(describeFineRatio(0.99999999), "99.9999%");
  EXPECT_EQ(describeFineRatio(0.9899), "98.9%");
  EXPECT_EQ(describeFineRatio(1), "100%");
}

struct ExampleShape {
  const char* name;
  Lines settings;
};

class AdvisorOnAFile : public testing::TestWithParam<ExampleShape> {};

// Enough records that the digest goes to disk.
TEST_P(AdvisorOnAFile, ComesCloseToTheStateAndDelayOfARun) {
  const Scratch folder;
  const std::string file = folder.path("orders.jsonl");
  {
    std::ofstream out(file);
    writeTraffic(out, {.records = 20'000});
  }
  const Lines& settings = GetParam().settings;
  const Forecast forecast =
      analyseRecording(file, withOverrides({}, settings), folder.path(), {}).present();
  runPipeline(
      {.store = folder.path("run.db"), .input = file, .overrides = settings, .keepOpen = true}, {});
  const LocalClient client(folder.path("run.db"));
  const Activity activity = client.status().health.activity;
  std::int64_t peak = 0;
  for (const HealthSample& sample : client.timeline({}, 100).samples) {
    peak = std::max(peak, sample.stateBytes);
  }
  EXPECT_EQ(forecast.onTime.count, activity.fates.onTime);
  EXPECT_EQ(forecast.late.count, activity.fates.late);
  EXPECT_EQ(forecast.duplicates, activity.fates.duplicate);
  EXPECT_NEAR(ratioOf(forecast.peakStateBytes, peak), 1, 0.1);
  EXPECT_NEAR(ratioOf(forecast.toFinal->count(), activity.toFinal.mean().count()), 1, 0.05);
}

INSTANTIATE_TEST_SUITE_P(
    Advisor, AdvisorOnAFile,
    testing::Values(ExampleShape{"Distinct", {"fields.distinct=user_id"}},
                    ExampleShape{"Sliding",
                                 {"window.type=sliding", "window.size=20m", "window.slide=5m"}},
                    ExampleShape{"Sessions",
                                 {"window.type=session", "window.gap=10m",
                                  R"(fields.keys=["user_id"])", "emit.early_every=off"}}),
    [](const auto& shape) { return shape.param.name; });

}  // namespace
}  // namespace tidemark::test
