#include "tests/support/engine/matchers.h"

namespace tidemark::test {
namespace {

class Sessions : public testing::Test {
 protected:
  void TearDown() override { EXPECT_THAT(run.faults(), IsEmpty()); }

  // 10:00-10:05 and 10:08-10:13, which an event at 10:04 would join.
  void publishTwoAndReach(Moment watermark) {
    run.at("10:00").receive({"first", "10:00", 1});
    run.at("10:08").receive({"second", "10:08", 2});
    run.reach(watermark);
    run.news();
    run.stop();
  }

  Driver run{{"window.type=session", "window.gap=5m", "window.max_length=1h"}};
};

TEST_F(Sessions, EventsOfAKeyShareOneWhileTheyAreLessThanTheGapApart) {
  for (const char* time : {"10:00", "10:04:59.999", "10:09:59.999"}) {
    run.at(time).receive({time, time});
  }
  run.receive({"other", "10:07", 1, "b"});
  run.endInput();
  EXPECT_THAT(run.results(), UnorderedElementsAre("10:00-10:09:59.999 a 2 for 2.00 final",
                                                  "10:07-10:12 b 1 for 1.00 final",
                                                  "10:09:59.999-10:14:59.999 a 1 for 1.00 final"));
}

TEST_F(Sessions, AShortOneCrossesAMultipleOfTheLengthCap) {
  for (const char* time : {"10:58", "10:59:59.999", "11:00"}) run.at(time).receive({time, time});
  run.endInput();
  EXPECT_THAT(run.results(), ElementsAre("10:58-11:05 a 3 for 3.00 final"));
}

TEST_F(Sessions, ALongOneIsCutAtTheFirstMultipleThatIsFarFromItsStart) {
  for (int minute = 0; minute <= 72; minute += 4) {
    const Time time = Moment("10:50").time + std::chrono::minutes(minute);
    run.at(time).receive({std::to_string(minute), time});
    if (minute == 20) run.stop();
  }
  run.endInput();
  EXPECT_THAT(run.results(),
              ElementsAre("10:50-12:00 a 18 for 18.00 final", "12:02-12:07 a 1 for 1.00 final"));
}

TEST_F(Sessions, AnApprovedEarlierEventCanCutOneAndUndoingItMendsTheCut) {
  for (int minute = 0; minute <= 56; minute += 4) {
    const Time time = Moment("10:06").time + std::chrono::minutes(minute);
    run.at(time).receive({std::to_string(minute), time});
  }
  run.reach("11:45");
  const Lines before = run.results();
  ASSERT_THAT(before, ElementsAre("10:06-11:07 a 15 for 15.00 final"));
  ASSERT_EQ(run.receive({"earlier", "10:02"}), "too_late");
  const AuditRecord approval = run.decide({.action = Action::Approve});
  EXPECT_THAT(run.results(),
              ElementsAre("10:02-11:00 a 15 for 15.00 final", "11:02-11:07 a 1 for 1.00 final"));
  run.decide({.action = Action::Undo, .undoes = approval.id});
  EXPECT_EQ(run.results(), before);
}

TEST_F(Sessions, AnEventsFateIsThatOfAWindowEndingAMillisecondLater) {
  const std::vector<std::pair<const char*, const char*>> expected{
      {"10:00", "on_time"},         {"10:00:00.001", "late"}, {"10:30", "late"},
      {"10:30:00.001", "too_late"}, {"12:00", "too_late"},    {"12:00:00.001", "past_cutoff"}};
  for (const auto& [watermark, fate] : expected) {
    run.reach(watermark);
    EXPECT_EQ(run.receive({watermark, "10:00", 1, watermark}), fate) << watermark;
  }
}

TEST_F(Sessions, AnEventInsideOneThatIsNotClosedIsNeverTooLate) {
  run.at("10:00").receive({"first", "10:00"});
  run.reach("10:34:59.999");
  EXPECT_EQ(run.receive({"inside", "10:00"}), "late");
  EXPECT_EQ(run.receive({"before", "09:59:59.999"}), "too_late");
  EXPECT_EQ(run.receive({"other key", "10:00", 1, "b"}), "too_late");
  run.stop();
  EXPECT_EQ(run.receive({"inside", "10:00"}), "duplicate");
  run.reach("10:35");
  EXPECT_EQ(run.receive({"closed", "10:00"}), "too_late");
  EXPECT_EQ(run.receive({"inside", "10:00"}), "duplicate");
}

TEST_F(Sessions, OneThatGrowsKeepsItsTimerAndRetractsOnlyWhatWasPublished) {
  run.change({"emit.early_every=30s"});
  for (const char* time : {"10:00", "10:00:20", "10:00:40", "10:01"}) {
    run.at(time).receive({time, time});
    run.stop();
  }
  EXPECT_THAT(run.news(), ElementsAre("10:00-10:05:20 a #1 early 2 for 2.00 at 10:00:30"));
  run.reach("10:02");
  EXPECT_THAT(run.news(),
              UnorderedElementsAre("10:00-10:05:20 a #2 retraction 0 for 0.00 at 10:01:10",
                                   "10:00-10:06 a #1 early 4 for 4.00 at 10:01:10"));
}

TEST_F(Sessions, ALateEventJoinsTwoAndBothAreRetractedTogetherWithTheNew) {
  publishTwoAndReach("10:20");
  EXPECT_EQ(run.receive({"bridge", "10:04", 4}), "late");
  EXPECT_THAT(run.faults(), IsEmpty());
  run.stop();
  run.reach("10:21");
  EXPECT_THAT(run.news(),
              UnorderedElementsAre("10:00-10:05 a #2 retraction 0 for 0.00 at 10:20:10",
                                   "10:08-10:13 a #2 retraction 0 for 0.00 at 10:20:10",
                                   "10:00-10:13 a #1 correction 3 for 7.00 at 10:20:10"));
  EXPECT_THAT(run.results(), ElementsAre("10:00-10:13 a 3 for 7.00 provisional"));
  EXPECT_EQ(spell(run.client().trace("bridge").at(0).revision.value().windowKey), "10:00-10:13 a");
}

TEST_F(Sessions, AnEntryWaitsUntilTheSessionThatWouldResultIsClosed) {
  publishTwoAndReach("10:42:59.999");
  EXPECT_EQ(run.receive({"bridge", "10:04", 4}), "too_late");
  EXPECT_EQ(run.decide({.action = Action::Recompute}).effect.applied.count, 0);
  EXPECT_THAT(run.refusalOf({.entries = {1}}), HasSubstr("session"));
  run.reach("10:43");
  run.decide({.entries = {1}});
  EXPECT_THAT(run.results(), ElementsAre("10:00-10:13 a 3 for 7.00 final"));
}

TEST_F(Sessions, AnUndoSplitsAMergeAndTheOldBoundsCountOn) {
  publishTwoAndReach("11:00");
  run.receive({"bridge", "10:04", 4});
  EXPECT_THAT(spell(run.client().preview({}).changes),
              ElementsAre("10:00-10:05 a 1 for 1.00 -> 0 for 0.00",
                          "10:00-10:13 a 0 for 0.00 -> 3 for 7.00",
                          "10:08-10:13 a 1 for 2.00 -> 0 for 0.00"));
  const AuditId approval = run.decide({.action = Action::Approve}).id;
  EXPECT_THAT(run.news(), UnorderedElementsAre("10:00-10:05 a #3 retraction 0 for 0.00 at 11:00",
                                               "10:08-10:13 a #3 retraction 0 for 0.00 at 11:00",
                                               "10:00-10:13 a #1 recompute 3 for 7.00 at 11:00"));
  run.decide({.action = Action::Undo, .undoes = approval});
  EXPECT_THAT(run.news(), UnorderedElementsAre("10:00-10:13 a #2 retraction 0 for 0.00 at 11:00",
                                               "10:00-10:05 a #4 recompute 1 for 1.00 at 11:00",
                                               "10:08-10:13 a #4 recompute 1 for 2.00 at 11:00"));
  EXPECT_EQ(run.decide({.action = Action::Recompute}).effect.revisions, 0);
}

TEST_F(Sessions, AnEntryIsPastTheCutoffOnceAnySessionThatItWouldJoinIs) {
  publishTwoAndReach("12:00");
  EXPECT_EQ(run.receive({"bridge", "10:04", 4}), "too_late");
  run.reach("12:04:59.999");
  EXPECT_THAT(run.proposals(), IsEmpty());
  run.reach("12:05");
  run.decide({.action = Action::Recompute});
  run.decide({.action = Action::Approve});
  EXPECT_THAT(run.news(), IsEmpty());
  ASSERT_EQ(run.proposals().size(), 1U);
  EXPECT_EQ(spell(run.proposals()[0].after), "3 for 7.00");
  run.decide({.action = Action::CutoffApprove});
  EXPECT_THAT(run.results(), ElementsAre("10:00-10:13 a 3 for 7.00 final"));
}

TEST_F(Sessions, TheScheduleAppliesAnEntryJustBeforeASessionThatItJoinsPassesTheCutoff) {
  run.change({"recompute.every=1d"});
  publishTwoAndReach("11:00");
  run.receive({"bridge", "10:04", 4});
  run.reach("12:05");
  EXPECT_THAT(run.entries(), ElementsAre("bridge too_late applied"));
  EXPECT_THAT(run.results(), ElementsAre("10:00-10:13 a 3 for 7.00 final"));
}

TEST_F(Sessions, AWaitingEntryIsAppliedBeforeASessionThatEndsSoonerPassesTheCutoff) {
  run.change({"recompute.every=1h", "lateness.cutoff=40m"});
  run.at("10:25").receive({"first", "10:25"});
  run.receive({"ahead", "10:29:59", 2});
  run.at("10:25").receive({"early", "10:33", 4});
  run.reach("10:34");
  run.decide({.action = Action::Approve});
  run.reach("11:01");
  run.reach("11:16");
  EXPECT_THAT(run.entries(), ElementsAre("early too_late applied"));
  EXPECT_THAT(run.results(), ElementsAre("10:25-10:38 a 3 for 7.00 final"));
}

TEST_F(Sessions, EntriesThatAreAppliedTogetherFormOne) {
  run.reach("11:00");
  for (const char* time : {"10:08", "10:00", "10:04"}) run.receive({time, time});
  run.decide({.action = Action::Recompute});
  EXPECT_THAT(run.news(), ElementsAre("10:00-10:13 a #1 recompute 3 for 3.00 at 11:00"));
}

TEST(SessionShapes, AWaitingEntryIsAppliedAtTheFirstRunAfterTheClockClosesItsSession) {
  Driver run({"window.type=session", "window.gap=5m", "lateness.allowed=0s", "recompute.every=2m",
              "watermark.when_all_idle=advance", "watermark.idle_timeout=5m"});
  run.reach("10:00");
  EXPECT_EQ(run.receive({"x", "09:59"}), "too_late");
  run.waitUntil("11:00");
  EXPECT_THAT(run.news(), ElementsAre("09:59-10:04 a #1 recompute 1 for 1.00 at 10:06"));
}

TEST(SessionShapes, AMergeCountsAValueOfBothSessionsOnce) {
  Driver run({"window.type=session", "window.gap=5m", "fields.distinct=user"});
  run.at("10:00").receive({"first", "10:00", 1, "a", "ann"});
  run.at("10:08").receive({"second", "10:08", 1, "a", "ann"});
  run.reach("11:00");
  run.receive({"bridge", "10:04", 1, "a", "bo"});
  run.decide({.action = Action::Approve});
  EXPECT_THAT(run.results(), ElementsAre("10:00-10:13 a 3 for 3.00 by 2 final"));
  EXPECT_THAT(run.faults(), IsEmpty());
}

TEST_F(Sessions, AnUnreadableEntryIsCountedBesideOneAndDoesNotStretchIt) {
  run.at("10:00").receive({"first", "10:00"});
  for (const std::string time : {"10:04", "10:30"})
    run.receiveLine(R"({"shop":"a","event_id":"x","event_time":"2026-03-02T)" + time + "Z\"}");
  Lines rows;
  for (const ResultBalance& row : run.client().reconcile({}).rows)
    rows.push_back(spell(row.windowKey) + ' ' + std::to_string(row.balance.unreadable));
  EXPECT_THAT(rows, ElementsAre("10:00-10:05 a 1", "10:30-10:35 a 1"));
}

}  // namespace
}  // namespace tidemark::test
