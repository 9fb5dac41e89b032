#include "engine/health/alert_wording.h"
#include "tests/support/engine/matchers.h"

namespace tidemark::test {
namespace {

using namespace std::chrono_literals;

// watermark_lag 10:15:40 to 10:35
Lines alertsOf(Driver& run) {
  Lines lines;
  for (const Alert& alert : run.client().alerts({})) {
    if (goesByWallClock(alert.kind)) continue;  // the machine's disk is not the test's
    lines.push_back(std::string(nameOf(alert.kind)) + ' ' + spell(alert.fired.clock) +
                    (alert.cleared ? " to " + spell(alert.cleared->clock) : ""));
  }
  return lines;
}

// Two partitions send every ten seconds. From 10:10 to 10:30 the second sends nothing newer.
void sendStall(Driver& run, Duration commitEvery) {
  const TimeRange stall{Moment("10:10").time, Moment("10:30").time};
  for (Time now = Moment("10:00").time; now < Moment("10:45").time; now += 10s) {
    run.at(now).send({.id = "a" + spell(now), .happened = now, .partition = "0"});
    run.send({.id = "b" + spell(now),
              .happened = stall.contains(now) ? stall.from : now,
              .partition = "7"});
    if (alignDown(now, commitEvery) == now) run.stop();
  }
}

TEST(EngineAlerts, AStallIsOneSpellHoweverOftenTheEngineRestarts) {
  for (const Duration commitEvery : {Duration(3min), Duration(24h)}) {
    Driver run({"alerts.lateness_p99=off"});
    sendStall(run, commitEvery);
    EXPECT_THAT(alertsOf(run), ElementsAre("watermark_lag 10:15:40 to 10:35:10"));
    const Alert alert = run.client().timeline({.to = Moment("10:20").time}, 100).alerts.back();
    EXPECT_EQ(alertDetail(alert), "20 min at worst, held by partition 7.");
    EXPECT_THAT(run.client().alerts({.clock = {.from = Moment("10:36").time}}),
                testing::Each(testing::Field(&Alert::kind, AlertKind::FreeDisk)));
  }
}

TEST(EngineAlerts, SharesAndSizesFireFromTheInput) {
  Driver run({"alerts.lateness_p99=5m", "alerts.state_size=1kB", "alerts.recompute_backlog=off"});
  int id = 0;
  for (Time now = Moment("11:00").time; now < Moment("11:04").time; now += 1s) {
    for (const Duration late : {0min, 0min, 10min, 45min}) {
      run.at(now).send({std::to_string(++id), now - late});
    }
  }
  EXPECT_THAT(alertsOf(run), ElementsAre("state_size 11:00:10", "lateness_p99 11:02",
                                         "drop_ratio 11:02", "correction_ratio 11:02"));
}

TEST(EngineAlerts, ADecisionClearsTheBacklogWithoutTheClockMoving) {
  Driver run({"alerts.recompute_backlog=1"});
  run.reach("11:00");
  run.receive({"one", "10:20"});
  EXPECT_THAT(alertsOf(run), IsEmpty());
  run.receive({"two", "10:20"});
  EXPECT_THAT(alertsOf(run), ElementsAre("recompute_backlog 11:00"));
  run.decide({.action = Action::Approve});
  run.reach("11:01");
  run.reach("11:02");
  EXPECT_THAT(alertsOf(run), ElementsAre("recompute_backlog 11:00 to 11:00"));
}

TEST(EngineAlerts, WarnsOfTheCutoffUnlessTheScheduleWillGetThereFirst) {
  for (const bool scheduled : {false, true}) {
    Driver run(
        {"alerts.watermark_lag=off", scheduled ? "recompute.every=24h" : "recompute.every=off"});
    run.reach("11:00");
    run.receive({"late", "10:00"});
    run.reach("11:35");
    EXPECT_THAT(alertsOf(run), IsEmpty());
    run.reach("11:40");
    run.reach("12:05");
    EXPECT_EQ(alertsOf(run), scheduled ? Lines() : Lines{"near_cutoff 11:40 to 12:05"});
  }
}

TEST(EngineAlerts, FreeDiskIsJudgedAtOnceUnderANewLimit) {
  Driver run({"alerts.free_disk=1000000TiB"});
  EXPECT_EQ(run.client().status().alerts.at(0).kind, AlertKind::FreeDisk);
  run.decide({.action = Action::PipelineChange, .settings = {"alerts.free_disk=1"}});
  EXPECT_THAT(run.client().status().alerts, IsEmpty());
  EXPECT_TRUE(run.client().alerts({}).at(0).cleared);
}

}  // namespace
}  // namespace tidemark::test
