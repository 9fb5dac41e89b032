#include "tests/support/engine/matchers.h"

namespace tidemark::test {
namespace {

TEST(Fates, EachStageBeginsExactlyAtItsWatermark) {
  Driver run({"store.retention=3h"});
  const std::vector<std::pair<const char*, const char*>> expected{
      {"10:04:59.999", "on_time"},     {"10:05", "late"},
      {"10:34:59.999", "late"},        {"10:35", "too_late"},
      {"12:04:59.999", "too_late"},    {"12:05", "past_cutoff"},
      {"13:04:59.999", "past_cutoff"}, {"13:05", "expired"}};
  for (const auto& [watermark, fate] : expected) {
    run.reach(watermark);
    EXPECT_EQ(run.receive({watermark, "10:00"}), fate) << watermark;
  }
}

TEST(Fates, AWindowHoldsItsStartAndNotItsEnd) {
  Driver run;
  run.reach("10:05");
  EXPECT_EQ(run.receive({"last", "10:04:59.999"}), "late");
  EXPECT_EQ(run.receive({"first", "10:05"}), "on_time");
}

TEST(Fates, FutureBeginsJustBeyondMaxFuture) {
  Driver run;
  EXPECT_EQ(run.at("10:00").receive({"x", "10:05"}), "on_time");
  EXPECT_EQ(run.receive({"y", "10:05:00.001"}), "future");
  EXPECT_EQ(run.heartbeat("10:05:00.001"), "future");
}

TEST(Fates, EverythingIsFutureUntilThereIsAClock) {
  Driver run;
  EXPECT_EQ(run.receive({"x", "10:00"}), "future");
  EXPECT_EQ(spell(run.health().clock), "none");
}

TEST(Fates, AHeartbeatIsNeverLate) {
  Driver run;
  run.reach("20:00");
  EXPECT_EQ(run.heartbeat("01:00"), "heartbeat");
}

TEST(Fates, ACopyWithAnotherKeyOrAmountIsAConflict) {
  Driver run;
  run.at("10:00").receive({"x", "10:00", 5});
  EXPECT_EQ(run.receive({"x", "10:00", 6}), "conflict");
  EXPECT_EQ(run.receive({"x", "10:00", 5, "b"}), "conflict");
  EXPECT_EQ(run.receive({"x", "10:00", 5}), "duplicate");
  EXPECT_EQ(run.receiveLine(
                R"({"event_id":"x","event_time":"2026-03-02T10:00Z","shop":"a","amount":"5.00"})"),
            "duplicate");
}

TEST(Fates, ACopyIsRecognisedAtEveryStageAndAfterRestarts) {
  Driver run({"store.retention=3h"});
  run.at("10:00").receive({"x", "10:00"});
  for (const char* watermark : {"10:01", "10:10", "11:00", "13:00"}) {
    run.reach(watermark);
    run.stop();
    EXPECT_EQ(run.receive({"x", "10:00"}), "duplicate") << watermark;
    EXPECT_EQ(run.receive({"x", "10:00", 2}), "conflict") << watermark;
  }
  run.reach("13:05");
  EXPECT_EQ(run.receive({"x", "10:00"}), "expired");
}

TEST(Fates, ACopyWithANewTimeIsRecognisedUntilTheFirstWindowIsPastTheCutoff) {
  Driver run;
  run.at("10:00").receive({"x", "10:00"});
  run.reach("12:04:59.999");
  EXPECT_EQ(run.receive({"x", "12:04"}), "duplicate");
  run.stop();
  EXPECT_EQ(run.receive({"x", "07:00"}), "duplicate");
  EXPECT_EQ(run.receive({"x", "12:04", 2}), "conflict");
  run.reach("12:05");
  EXPECT_EQ(run.receive({"x", "10:00"}), "duplicate");
  EXPECT_EQ(run.receive({"x", "12:04"}), "late");
  EXPECT_THAT(run.faults(), IsEmpty());
}

TEST(Fates, RememberedIdsOutlastTheRetentionIfTheyAreAskedTo) {
  Driver run({"fields.remember_ids=6h", "store.retention=2h"});
  run.at("10:00").receive({"x", "10:00"});
  run.reach("16:04");
  run.stop();
  EXPECT_EQ(run.receive({"x", "16:04"}), "duplicate");
  run.reach("16:05");
  EXPECT_EQ(run.receive({"x", "16:05"}), "on_time");
}

TEST(Fates, AnIdIsRememberedUntilItsWholeSessionIsPastTheCutoff) {
  Driver run({"window.type=session", "window.gap=40m"});
  for (const char* time : {"10:00", "10:30", "11:00"}) run.at(time).receive({time, time});
  run.reach("13:39");
  run.stop();
  EXPECT_EQ(run.receive({"10:00", "13:39"}), "duplicate");
  run.reach("13:41");
  EXPECT_EQ(run.receive({"10:00", "13:41"}), "on_time");
}

TEST(Fates, BeingTooLateMakesAnIdKnownAndBeingFutureOrInvalidDoesNot) {
  Driver run;
  run.reach("13:00");
  EXPECT_EQ(run.receive({"late", "12:00"}), "too_late");
  EXPECT_EQ(run.receive({"old", "10:00"}), "past_cutoff");
  EXPECT_EQ(run.receive({"fast", "13:30"}), "future");
  EXPECT_EQ(run.receiveLine(R"({"event_id":"bad","event_time":"2026-03-02T13:30Z"})"), "invalid");
  run.stop();
  EXPECT_EQ(run.at("13:30").receive({"late", "12:00"}), "duplicate");
  EXPECT_EQ(run.receive({"old", "10:00"}), "duplicate");
  EXPECT_EQ(run.receive({"fast", "13:30"}), "on_time");
  EXPECT_EQ(run.receive({"bad", "13:30"}), "on_time");
}

TEST(Fates, WithoutIdsNothingIsADuplicate) {
  Driver run({"fields.id="});
  run.at("10:00").receive({"x", "10:00"});
  EXPECT_EQ(run.receive({"x", "10:00"}), "on_time");
}

TEST(Fates, ACrashForgetsTheIdsThatItLost) {
  Driver run;
  run.at("10:00").receive({"kept", "10:00"});
  run.send({"lost", "10:00"});
  run.crash();
  run.endInput();
  EXPECT_THAT(run.results(), ElementsAre("10:00-10:05 a 2 for 2.00 final"));
  EXPECT_EQ(run.health().activity.fates.read(), 2);
}

TEST(Fates, AnEntryKeepsTheBytesAndWhereTheyCameFrom) {
  Driver run;
  run.reach("10:00");
  const std::string bytes("\xff{'); DROP TABLE entries; --\0x", 30);
  run.receiveLine(bytes);
  const Entry entry = run.client().entry(1);
  EXPECT_EQ(entry.payload, bytes);
  EXPECT_EQ(entry.origin, "test.jsonl, line 2");
  EXPECT_EQ(spell(entry.arrivedAt), "10:00");
  EXPECT_FALSE(entry.detail.empty());
}

TEST(EndOfInput, ClosesUpToTheLatestWindowWithEventsAndLeavesTheClock) {
  Driver run;
  run.at("10:07").receive({"x", "10:06"});
  run.endInput();
  EXPECT_THAT(run.news(), ElementsAre("10:05-10:10 a #1 on_time 1 for 1.00 at 10:07",
                                      "10:05-10:10 a #2 final 1 for 1.00 at 10:07"));
  EXPECT_EQ(run.watermark(), "10:06");
  run.stop();
  EXPECT_EQ(run.receive({"earlier", "10:01"}), "too_late");
  EXPECT_EQ(run.receive({"same", "10:09:59.999"}), "too_late");
  EXPECT_EQ(run.receive({"next", "10:10"}), "on_time");
  EXPECT_EQ(run.health().tooLateAfterEnd, 2);
}

TEST(EndOfInput, AgainWritesNothing) {
  Driver run({"recompute.every=1h"});
  run.endInput();
  run.at("10:00").receive({"x", "10:00"});
  run.endInput();
  run.news();
  run.endInput();
  EXPECT_THAT(run.news(), IsEmpty());
}

}  // namespace
}  // namespace tidemark::test
