#include "tests/support/engine/matchers.h"

namespace tidemark::test {
namespace {

TEST(ScheduledRecompute, RunsAtEachMultipleOnTheClock) {
  Driver run({"recompute.every=1h"});
  run.reach("10:40");
  run.receive({"x", "10:00"});
  run.reach("10:59:59.999");
  EXPECT_THAT(run.news(), IsEmpty());
  run.stop();
  run.reach("11:30");
  EXPECT_THAT(run.news(), ElementsAre("10:00-10:05 a #1 recompute 1 for 1.00 at 11:00"));
  EXPECT_THAT(run.entries(), ElementsAre("x too_late applied"));
  EXPECT_EQ(run.client().auditRecord(1).action, Action::ScheduledRecompute);
}

TEST(ScheduledRecompute, RunsForAWindowJustBeforeItPassesTheCutoff) {
  Driver run({"recompute.every=1d"});
  run.reach("11:00");
  run.receive({"due", "10:00"});
  run.receive({"not due", "10:05"});
  run.reach("12:05");
  EXPECT_THAT(run.news(), ElementsAre("10:00-10:05 a #1 recompute 1 for 1.00 at 12:05"));
  EXPECT_THAT(run.proposals(), IsEmpty());
}

TEST(ScheduledRecompute, RunsWhenInputEndsAndLeavesWhatNeedsAPerson) {
  Driver run({"recompute.every=1d"});
  run.reach("13:00");
  run.receive({"late", "12:00"});
  run.receive({"unwanted", "12:00"});
  run.receive({"old", "10:00"});
  run.receive({"fast", "14:00"});
  run.decide({.action = Action::Reject, .entries = {run.entryOf("unwanted")}});
  run.endInput();
  EXPECT_THAT(run.entries(), ElementsAre("late too_late applied", "unwanted too_late rejected",
                                         "old past_cutoff pending", "fast future pending"));
}

}  // namespace
}  // namespace tidemark::test
