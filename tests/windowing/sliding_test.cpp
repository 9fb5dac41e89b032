#include "tests/support/engine/matchers.h"

namespace tidemark::test {
namespace {

// An event at 10:00 is in the windows that end at 10:05 and at 10:10.
class Sliding : public testing::Test {
 protected:
  void TearDown() override { EXPECT_THAT(run.faults(), IsEmpty()); }

  Driver run{{"window.type=sliding", "window.size=10m", "window.slide=5m"}};
};

TEST_F(Sliding, EachWindowOfAnEventCompletesAndClosesInItsOwnTime) {
  run.at("10:00").receive({"x", "10:00", 1});
  run.at("10:05").receive({"y", "10:05", 2});
  run.stop();
  run.reach("10:10");
  run.reach("10:15");
  run.reach("10:35");
  EXPECT_THAT(run.news(), ElementsAre("09:55-10:05 a #1 on_time 1 for 1.00 at 10:05",
                                      "10:00-10:10 a #1 on_time 2 for 3.00 at 10:10",
                                      "10:05-10:15 a #1 on_time 1 for 2.00 at 10:15",
                                      "09:55-10:05 a #2 final 1 for 1.00 at 10:35"));
}

TEST_F(Sliding, ALateEventCorrectsItsCompleteWindowsAndIsEarlyInTheOthers) {
  run.change({"emit.early_every=30s"});
  run.reach("10:05");
  EXPECT_EQ(run.receive({"x", "10:00"}), "late");
  run.reach("10:06");
  EXPECT_THAT(run.news(), ElementsAre("09:55-10:05 a #1 correction 1 for 1.00 at 10:05:10",
                                      "10:00-10:10 a #1 early 1 for 1.00 at 10:05:30"));
}

TEST_F(Sliding, AnEventIsInAllOfItsWindowsOrInNone) {
  run.reach("10:35");
  EXPECT_EQ(run.receive({"x", "10:00"}), "too_late");
  run.reach("10:36");
  EXPECT_THAT(run.news(), IsEmpty());

  const Preview preview = run.client().preview({.action = Action::Approve});
  ASSERT_EQ(preview.changes.size(), 2U);
  EXPECT_FALSE(preview.changes[0].open);
  EXPECT_TRUE(preview.changes[1].open);
  const AuditId approval = run.decide({.action = Action::Approve}).id;
  run.reach("10:40");
  EXPECT_THAT(run.results(),
              ElementsAre("09:55-10:05 a 1 for 1.00 final", "10:00-10:10 a 1 for 1.00 final"));
  run.decide({.action = Action::Undo, .undoes = approval});
  EXPECT_THAT(run.results(),
              ElementsAre("09:55-10:05 a 0 for 0.00 final", "10:00-10:10 a 0 for 0.00 final"));
}

TEST_F(Sliding, TheEarliestWindowDecidesTheCutoffAndTheOneProposal) {
  run.reach("12:04:59.999");
  EXPECT_EQ(run.receive({"x", "10:00"}), "too_late");
  run.reach("12:05");
  EXPECT_EQ(run.receive({"y", "10:04:59.999"}), "past_cutoff");
  run.decide({.action = Action::Recompute});
  EXPECT_THAT(run.news(), IsEmpty());
  ASSERT_EQ(run.proposals().size(), 1U);
  EXPECT_EQ(spell(run.proposals()[0].windowKey), "09:55-10:05 a");
  run.decide({.action = Action::CutoffApprove});
  EXPECT_THAT(run.results(),
              ElementsAre("09:55-10:05 a 2 for 2.00 settled", "10:00-10:10 a 2 for 2.00 final"));
}

TEST_F(Sliding, TheScheduleRescuesOnlyTheEntriesThatAreAboutToPassTheCutoff) {
  run.change({"recompute.every=1d"});
  run.reach("11:00");
  run.receive({"due", "10:00"});
  run.receive({"not due", "10:05"});
  run.reach("12:05");
  EXPECT_THAT(run.entries(), ElementsAre("due too_late applied", "not due too_late pending"));
}

TEST_F(Sliding, ACopyIsRecognisedWhileOnlySomeOfItsWindowsAreClosed) {
  run.at("10:00").receive({"x", "10:00"});
  for (const char* watermark : {"10:35", "10:40", "13:00"}) {
    run.reach(watermark);
    run.stop();
    EXPECT_EQ(run.receive({"x", "10:00"}), "duplicate") << watermark;
  }
}

TEST_F(Sliding, ReconcileExplainsEachWindowAndTraceFindsTheEarliest) {
  run.at("10:00").receive({"x", "10:00", 1});
  run.reach("11:00");
  run.receive({"y", "10:00", 2});
  const Reconciliation found = run.client().reconcile({});
  ASSERT_EQ(found.rows.size(), 2U);
  for (const ResultBalance& row : found.rows) {
    EXPECT_EQ(spell(row.balance.batch), "2 for 3.00");
    EXPECT_EQ(spell(row.balance[Share::TooLate]), "1 for 2.00");
  }
  EXPECT_EQ(spell(run.client().trace("x").at(0).revision.value().windowKey), "09:55-10:05 a");
}

TEST(SlidingShapes, ASlideThatDoesNotDivideTheSizeGivesSomeEventsAWindowMore) {
  Driver run({"window.type=sliding", "window.size=7m", "window.slide=3m"});
  run.at("10:01").receive({"x", "10:00:59.999", 1});
  run.receive({"y", "10:01", 2});
  run.endInput();
  EXPECT_THAT(run.results(),
              ElementsAre("09:54-10:01 a 1 for 1.00 final", "09:57-10:04 a 2 for 3.00 final",
                          "10:00-10:07 a 2 for 3.00 final"));
  EXPECT_THAT(run.faults(), IsEmpty());
}

TEST(SlidingShapes, AValueThatIsInTwoSlidesOfAWindowIsDistinctOnce) {
  Driver run({"window.type=sliding", "window.size=10m", "window.slide=5m", "fields.distinct=user"});
  run.at("10:00").receive({"x", "10:00", 1, "a", "ann"});
  run.reach("11:00");
  run.receive({"y", "10:05", 1, "a", "ann"});
  run.decide({.action = Action::Approve});
  EXPECT_THAT(run.results(), ElementsAre("09:55-10:05 a 1 for 1.00 by 1 final",
                                         "10:00-10:10 a 2 for 2.00 by 1 final",
                                         "10:05-10:15 a 1 for 1.00 by 1 final"));
  EXPECT_THAT(run.faults(), IsEmpty());
}

}  // namespace
}  // namespace tidemark::test
