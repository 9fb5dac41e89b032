#include "tests/engine/matchers.h"

namespace tidemark::test {
namespace {

using namespace std::chrono_literals;

TEST(EngineHealth, RatiosLeaveOutHeartbeatsAndADecisionLowersOnlyTheDrops) {
  Driver run;
  EXPECT_EQ(run.health().dropRatio(), 0);
  run.reach("11:00");
  run.receive({"on time", "11:00"});
  run.receive({"on time", "11:00"});
  run.receive({"late", "10:50"});
  run.receive({"too late", "10:00"});
  run.receiveLine("garbage");
  const FateCounts fates = run.health().activity.fates;
  EXPECT_EQ(fates.read(), 6);
  EXPECT_EQ(fates.correctionRatio(), 0.25);
  EXPECT_EQ(fates.duplicateRatio(), 0.2);
  EXPECT_EQ(run.health().dropRatio(), 0.5);

  const AuditId approval = run.decide({.action = Action::Approve}).id;
  EXPECT_EQ(run.health().dropRatio(), 0.25);
  EXPECT_EQ(run.health().activity.fates, fates);
  run.decide({.action = Action::Undo, .undoes = approval});
  EXPECT_EQ(run.health().dropRatio(), 0.5);
}

TEST(EngineHealth, LatenessIsOfFirstCopiesWhetherOrNotTheyWereCounted) {
  Driver run;
  const Time now = Moment("13:00").time;
  run.reach(now);
  for (int step = 1; step <= 100; ++step) {
    run.send({std::to_string(step), now - step * 2min});
    run.send({"100", now - 200min});
    run.heartbeat("01:00");
  }
  const Histogram lateness = run.health().activity.lateness;
  for (const double percent : {50, 95, 99}) {
    const double minutes = std::chrono::duration<double>(lateness.percentile(percent)) / 1min;
    EXPECT_NEAR(minutes, 2 * percent, 0.02 * percent);
  }
}

TEST(EngineHealth, TheBacklogIsThePendingTooLateEntries) {
  Driver run;
  run.reach("13:00");
  run.receive({"old", "10:00", 100});
  run.at("13:01").receive({"first", "12:00", 1});
  run.at("13:02").receive({"second", "12:10", 2});
  EXPECT_EQ(spell(run.health().backlog.totals), "2 for 3.00");
  EXPECT_EQ(spell(run.health().backlog.oldestArrival), "13:01");
  run.decide({.action = Action::Reject, .entries = {run.entryOf("first")}});
  EXPECT_EQ(spell(run.health().backlog.totals), "1 for 2.00");
  EXPECT_EQ(spell(run.health().backlog.oldestArrival), "13:02");
}

TEST(EngineHealth, StateIsTheSameAfterARestartAndGoneOnceWindowsClose) {
  Driver run;
  run.at("10:00").receive({"x", "10:00"});
  const std::int64_t bytes = run.health().stateBytes;
  EXPECT_GT(bytes, 0);
  run.stop();
  run.reach("10:01");
  EXPECT_EQ(run.health().stateBytes, bytes);
  run.reach("10:35");
  EXPECT_EQ(run.health().stateBytes, 0);
}

TEST(EngineHealth, LagAndFreshnessAreOnTheClock) {
  Driver run({"watermark.out_of_orderness=10s"});
  run.at("10:02").receive({"x", "10:01"});
  EXPECT_EQ(run.health().watermarkLag(), 70s);
  run.reach("10:06");
  run.reach("10:40");
  EXPECT_EQ(run.health().activity.toFirstRevision.mean(), 4min);
  EXPECT_EQ(run.health().activity.toFinal.mean(), 35min);
}

TEST(EngineHealth, SamplesAddUpToTheTotalsAtAnyZoom) {
  Driver run;
  for (int step = 0; step < 200; ++step) {
    const Time now = Moment("10:00").time + step * 37s;
    run.at(now).send({std::to_string(step % 190), now - step % 7 * 8min});
    if (step % 50 == 0) run.stop();
  }
  for (const int most : {3, 40, 2000}) {
    const Timeline timeline = run.client().timeline({}, most);
    FateCounts fates;
    for (const HealthSample& sample : timeline.samples) fates += sample.activity.fates;
    EXPECT_EQ(fates, run.health().activity.fates);
    EXPECT_LE(std::ssize(timeline.samples), most);
  }
}

}  // namespace
}  // namespace tidemark::test
