#include "tests/support/engine/matchers.h"

namespace tidemark::test {
namespace {

TEST(Revisions, AWindowGoesThroughEveryKindWithDeltasThatAddUp) {
  Driver run({"emit.early_every=30s"});
  run.at("10:00").receive({"first", "10:00", 1});
  run.at("10:04:50").receive({"second", "10:04", 2});
  run.reach("10:05");
  run.at("10:07").receive({"late", "10:01", 4});
  run.reach("10:35");
  run.receive({"too late", "10:01", 8});
  const AuditId approval = run.decide({.action = Action::Approve}).id;
  run.reach("12:05");
  run.receive({"past the cutoff", "10:01", -16});
  run.decide({.action = Action::CutoffApprove});
  EXPECT_THAT(run.news(), ElementsAre("10:00-10:05 a #1 early 1 for 1.00 at 10:00:30",
                                      "10:00-10:05 a #2 on_time 2 for 3.00 at 10:05",
                                      "10:00-10:05 a #3 correction 3 for 7.00 at 10:07:10",
                                      "10:00-10:05 a #4 final 3 for 7.00 at 10:35",
                                      "10:00-10:05 a #5 recompute 4 for 15.00 at 10:35",
                                      "10:00-10:05 a #6 approved 5 for -1.00 at 12:05"));
  const std::vector<Revision> all = run.revisions();
  EXPECT_EQ(spell(all.at(3).delta), "0 for 0.00");
  EXPECT_EQ(spell(all.at(5).delta), "1 for -16.00");
  EXPECT_EQ(all.at(3).decision, std::nullopt);
  EXPECT_EQ(all.at(4).decision, approval);
  EXPECT_EQ(run.client().history(all[0].windowKey), all);
}

TEST(Revisions, AnEarlyOneGathersAPeriodOfChangesAndNeedsAChange) {
  Driver run({"emit.early_every=30s"});
  run.at("10:00").receive({"x", "10:00"});
  run.at("10:00:29.999").receive({"y", "10:00"});
  EXPECT_THAT(run.news(), IsEmpty());
  run.stop();
  run.at("10:00:30").receive({"z", "10:00"});
  run.reach("10:04");
  EXPECT_THAT(run.news(), ElementsAre("10:00-10:05 a #1 early 2 for 2.00 at 10:00:30",
                                      "10:00-10:05 a #2 early 3 for 3.00 at 10:01"));
}

TEST(Revisions, AWindowWithOnlyLateEventsHasNoOnTime) {
  Driver run;
  run.reach("10:10");
  run.receive({"x", "10:00"});
  run.reach("10:35");
  EXPECT_THAT(run.news(), ElementsAre("10:00-10:05 a #1 correction 1 for 1.00 at 10:10:10",
                                      "10:00-10:05 a #2 final 1 for 1.00 at 10:35"));
}

TEST(Revisions, AStormOfCorrectionsIsCappedForEachKeyAndTheFinalHasThemAll) {
  Driver run({"emit.max_corrections=2"});
  run.reach("10:10");
  for (const char* arrival : {"10:11", "10:12", "10:13", "10:14"}) {
    run.at(arrival).receive({arrival, "10:00"});
    run.stop();
  }
  run.receive({"other", "10:00", 1, "b"});
  run.reach("10:35");
  EXPECT_THAT(run.news(), UnorderedElementsAre("10:00-10:05 a #1 correction 1 for 1.00 at 10:11:10",
                                               "10:00-10:05 a #2 correction 2 for 2.00 at 10:12:10",
                                               "10:00-10:05 b #1 correction 1 for 1.00 at 10:14:10",
                                               "10:00-10:05 a #3 final 4 for 4.00 at 10:35",
                                               "10:00-10:05 b #2 final 1 for 1.00 at 10:35"));
}

TEST(Revisions, WithNoCorrectionsLateEventsWaitForTheFinal) {
  Driver run({"emit.max_corrections=0"});
  run.reach("10:10");
  run.receive({"x", "10:00"});
  run.reach("10:35");
  EXPECT_THAT(run.news(), ElementsAre("10:00-10:05 a #1 final 1 for 1.00 at 10:35"));
}

TEST(Revisions, WithNoAllowanceOnTimeAndFinalComeTogether) {
  Driver run({"lateness.allowed=0s"});
  run.at("10:00").receive({"x", "10:00"});
  run.reach("10:05");
  EXPECT_THAT(run.news(), ElementsAre("10:00-10:05 a #1 on_time 1 for 1.00 at 10:05",
                                      "10:00-10:05 a #2 final 1 for 1.00 at 10:05"));
}

TEST(Revisions, AResultIsProvisionalThenFinalThenSettled) {
  Driver run;
  run.at("10:00").receive({"x", "10:00"});
  for (const auto& [watermark, state] :
       {std::pair("10:34:59.999", "provisional"), std::pair("10:35", "final"),
        std::pair("12:04:59.999", "final"), std::pair("12:05", "settled")}) {
    run.reach(watermark);
    EXPECT_THAT(run.results(), ElementsAre(std::string("10:00-10:05 a 1 for 1.00 ") + state));
  }
}

TEST(Revisions, SumsAreExactBeyondWhatOneAmountHolds) {
  Driver run({"fields.id="});
  const auto order = [](const char* amount) {
    return std::string(R"({"event_time":"2026-03-02T10:00Z","shop":"a","amount":)") + amount + "}";
  };
  for (int copy = 0; copy < 20; ++copy) {
    run.at("10:00").receiveLine(order("999999999999999999.999999999"));
  }
  run.stop();
  run.receiveLine(order("0.1"));
  run.endInput();
  EXPECT_THAT(run.results(),
              ElementsAre("10:00-10:05 a 21 for 20000000000000000000.09999998 final"));
}

}  // namespace
}  // namespace tidemark::test
