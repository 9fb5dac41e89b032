#include "tests/support/engine/matchers.h"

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

TEST(EngineHealth, StateIsTheSameAfterARestartAndGoneOnceWindowsAreSettled) {
  Driver run;
  run.at("10:00").receive({"x", "10:00"});
  const std::int64_t bytes = run.health().stateBytes;
  EXPECT_GT(bytes, 0);
  run.stop();
  run.reach("10:01");
  EXPECT_EQ(run.health().stateBytes, bytes);
  run.reach("10:35");
  EXPECT_EQ(run.health().stateBytes, 5);  // its id
  run.reach("12:05");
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

TEST(EngineHistory, RolledUpSamplesGiveWhatTheRawOnesDo) {
  Driver run;
  const Time start = Moment("00:00").time;
  for (int step = 0; step < 600; ++step) {
    const Time now = start + step * 7min;
    run.at(now).send({std::to_string(step), now - step * 1s});
    if (step % 97 == 0) run.commit();
  }
  const Activity whole = run.health().activity;
  for (const int samples : {2, 50, 800, 30'000}) {
    const Timeline timeline = run.client().timeline({}, samples);
    Activity merged;
    for (const HealthSample& sample : timeline.samples) {
      merged += sample.activity;
      EXPECT_EQ(sample.span.to - sample.span.from, timeline.step);
    }
    EXPECT_EQ(merged.fates, whole.fates);
    EXPECT_EQ(merged.lateness.toBytes(), whole.lateness.toBytes());
  }
  EXPECT_EQ(
      run.client().timeline({start + 24h, start + 48h}, 1).samples.at(0).activity.fates.read(),
      206);
}

TEST(EngineHistory, OldSamplesGiveWayToCoarserOnes) {
  Driver run({"store.retention=2h"});
  const Time start = Moment("00:00").time;
  for (int step = 0; step < 1000; ++step) {
    run.at(start + step * 6min).send({std::to_string(step), start + step * 6min});
    if (step % 100 == 0) run.commit();
  }
  const auto hourAt = [&](Duration from) {
    const Timeline timeline = run.client().timeline({start + from, start + from + 1h}, 1000);
    std::int64_t records = 0;
    for (const HealthSample& sample : timeline.samples) records += sample.activity.fates.read();
    return std::pair(timeline.step, records);
  };
  EXPECT_THAT(hourAt(98h), testing::Pair(10s, 10));
  EXPECT_THAT(hourAt(90h), testing::Pair(5min, 10));
  EXPECT_THAT(hourAt(10h), testing::Pair(1h, 10));
  EXPECT_GT(run.client().arrivalTotals({.step = 5min}).knownFrom, start);
  EXPECT_THAT(run.faults(), IsEmpty());
}

}  // namespace
}  // namespace tidemark::test
