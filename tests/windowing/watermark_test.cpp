#include "tests/support/engine/matchers.h"

namespace tidemark::test {
namespace {

// Partitions 0 and 1 have reached 10:01 and 10:00:30, and both were last heard at 10:01.
void hearTwoPartitions(Driver& run) {
  run.at("10:00").heartbeat("10:00", "0");
  run.at("10:00:30").heartbeat("10:00:30", "1");
  run.at("10:01").heartbeat("10:00:30", "1");
  run.at("10:01").heartbeat("10:01", "0");
}

TEST(Watermark, TrailsTheLatestEventAndNeverGoesBack) {
  Driver run({"watermark.out_of_orderness=10s"});
  EXPECT_EQ(run.watermark(), "none");
  run.at("10:01").receive({"x", "10:00:30"});
  EXPECT_EQ(run.watermark(), "10:00:20");
  run.at("10:01:05").receive({"y", "10:00:10"});
  EXPECT_EQ(run.watermark(), "10:00:20");
}

TEST(Watermark, IsNeverAheadOfTheClock) {
  Driver run;
  run.at("10:00").receive({"fast", "10:04"});
  EXPECT_EQ(run.watermark(), "10:00");
}

TEST(Watermark, IgnoresInvalidAndFutureRecordsButNotCopies) {
  Driver run;
  run.at("10:00").receive({"x", "10:00"});
  EXPECT_EQ(run.at("10:01").receive({"wild", "11:00"}), "future");
  EXPECT_EQ(run.at("10:02").receiveLine(R"({"event_time":"2026-03-02T10:02:00Z"})"), "invalid");
  EXPECT_EQ(run.watermark(), "10:00");
  EXPECT_EQ(run.at("10:03").receive({"x", "10:03"}), "duplicate");
  EXPECT_EQ(run.watermark(), "10:03");
}

TEST(Watermark, TheClockNeverGoesBack) {
  Driver run;
  run.reach("10:10");
  EXPECT_EQ(run.at("10:00").receive({"x", "10:14"}), "on_time");
  EXPECT_EQ(spell(run.health().clock), "10:10");
}

TEST(Watermark, WaitsAMinuteForEveryPartitionToSpeak) {
  Driver run({"watermark.idle_timeout=1h"});
  run.at("10:00").heartbeat("10:00", "0");
  EXPECT_EQ(run.at("10:00:59.999").receive({.id = "x", .happened = "07:00", .partition = "1"}),
            "on_time");
  run.stop();
  EXPECT_EQ(run.watermark(), "none");
  run.waitUntil("10:01");
  EXPECT_EQ(run.watermark(), "07:00");
}

TEST(Watermark, AShortIdleTimeoutShortensThatWait) {
  Driver run({"watermark.idle_timeout=20s"});
  run.at("10:00").heartbeat("10:00", "0");
  run.waitUntil("10:00:19.999");
  EXPECT_EQ(run.watermark(), "none");
  run.waitUntil("10:00:20");
  EXPECT_EQ(run.watermark(), "10:00");
}

TEST(Watermark, TheSlowestPartitionHoldsItUntilItIsIdle) {
  Driver run;
  hearTwoPartitions(run);
  run.at("10:01:59.999").heartbeat("10:01:50", "0");
  EXPECT_EQ(run.watermark(), "10:00:30");
  EXPECT_TRUE(run.health().partitions.at(1).holdsWatermark);
  run.stop();
  run.waitUntil("10:02");
  EXPECT_EQ(run.watermark(), "10:01:50");
  EXPECT_TRUE(run.health().partitions.at(1).idle);
}

TEST(Watermark, APartitionThatReturnsHoldsItWithoutTakingItBack) {
  Driver run;
  hearTwoPartitions(run);
  run.at("10:10").heartbeat("10:10", "0");
  EXPECT_EQ(run.receive({.id = "x", .happened = "10:02", .partition = "1"}), "late");
  run.at("10:10:30").heartbeat("10:10:30", "0");
  EXPECT_EQ(run.watermark(), "10:10");
}

TEST(Watermark, NoPartitionHoldsItFurtherBackThanMaxLag) {
  Driver run({"watermark.idle_timeout=1d", "watermark.max_lag=1h"});
  hearTwoPartitions(run);
  run.at("11:00:30").heartbeat("11:00:30", "0");
  EXPECT_EQ(run.watermark(), "10:00:30");
  run.at("11:20").heartbeat("11:20", "0");
  EXPECT_EQ(run.watermark(), "10:20");
}

TEST(Watermark, HoldsAtTheGreatestWhenAllAreIdle) {
  Driver run;
  hearTwoPartitions(run);
  run.waitUntil("18:00");
  EXPECT_EQ(run.watermark(), "10:01");
}

TEST(Watermark, CanAdvanceWithTheClockWhenAllAreIdle) {
  Driver run({"watermark.when_all_idle=advance"});
  run.at("10:01").receive({"x", "10:00"});
  run.waitUntil("10:01:59.999");
  EXPECT_EQ(run.watermark(), "10:00");
  run.waitUntil("12:00");
  EXPECT_EQ(run.watermark(), "11:59");
  EXPECT_THAT(run.news(), ElementsAre("10:00-10:05 a #1 on_time 1 for 1.00 at 10:06",
                                      "10:00-10:05 a #2 final 1 for 1.00 at 10:36"));
}

TEST(Watermark, DoesNotAdvanceBeforeItStartsThoughAShorterTimeoutMakesAllIdle) {
  Driver run({"watermark.when_all_idle=advance"});
  run.at("10:04:50").receive({.id = "x", .happened = "10:04:50", .partition = "0"});
  run.change({"watermark.idle_timeout=1s"});
  run.waitUntil("10:06");
  EXPECT_THAT(run.news(), ElementsAre("10:00-10:05 a #1 on_time 1 for 1.00 at 10:05:50"));
}

TEST(Watermark, AWindowCompletesWhenThePartitionFallsIdleNotWhenTheNextRecordComes) {
  Driver run({"watermark.idle_timeout=10m"});
  run.at("10:00").receive({.id = "x", .happened = "10:00", .partition = "slow"});
  run.at("10:06").heartbeat("10:06", "fast");
  EXPECT_EQ(run.at("10:15").receive({.id = "y", .happened = "10:01", .partition = "slow"}), "late");
  EXPECT_THAT(run.news(), ElementsAre("10:00-10:05 a #1 on_time 1 for 1.00 at 10:10"));
}

TEST(PartitionLimit, TheLongestIdleIsForgotten) {
  Driver run({"watermark.max_partitions=2", "watermark.idle_timeout=1m"});
  run.at("10:00").receive({.id = "a", .happened = "10:00", .partition = "a"});
  run.at("10:05").receive({.id = "b", .happened = "10:05", .partition = "b"});
  run.receive({.id = "c", .happened = "10:05", .partition = "c"});
  EXPECT_EQ(run.health().partitions.size(), 2U);
}

}  // namespace
}  // namespace tidemark::test
