#include "tests/support/engine/matchers.h"

namespace tidemark::test {
namespace {

class Distinct : public testing::Test {
 protected:
  void TearDown() override { EXPECT_THAT(run.faults(), IsEmpty()); }

  std::string visit(const std::string& user, Moment time, const std::string& key = "a") {
    return run.receive({"visit " + std::to_string(++visits), time, 1, key, user});
  }

  Driver run{{"fields.distinct=user"}};
  int visits = 0;
};

TEST_F(Distinct, CountsEachValueOnceInEachPaneAndNotTheEmptyOne) {
  run.at("10:05");
  for (const char* user : {"ann", "bo", "ann", ""}) {
    visit(user, "10:00");
    run.stop();
  }
  visit("ann", "10:00", "b");
  visit("ann", "10:05");
  run.endInput();
  EXPECT_THAT(run.results(), ElementsAre("10:00-10:05 a 4 for 4.00 by 2 final",
                                         "10:00-10:05 b 1 for 1.00 by 1 final",
                                         "10:05-10:10 a 1 for 1.00 by 1 final"));
}

TEST_F(Distinct, ANumberIsItsTextAndNullIsNothing) {
  int id = 0;
  for (const char* user : {R"(,"user":7)", R"(,"user":"7")", R"(,"user":null)", ""}) {
    run.at("10:00").receiveLine(
        R"({"event_time":"2026-03-02T10:00Z","shop":"a","amount":0,"event_id":)" +
        std::to_string(++id) + user + "}");
  }
  run.endInput();
  EXPECT_THAT(run.results(), ElementsAre("10:00-10:05 a 4 for 0.00 by 1 final"));
}

TEST_F(Distinct, StaysExactWhenEntriesAreAppliedLongAfterTheWindowClosed) {
  run.at("10:00");
  visit("ann", "10:00");
  run.reach("11:00");
  run.news();
  visit("ann", "10:01");
  visit("bo", "10:01");
  visit("bo", "10:02");
  run.stop();
  run.decide({.action = Action::Approve});
  run.reach("2026-04-01T00:00Z");
  visit("bo", "10:03");
  visit("cy", "10:03");
  EXPECT_EQ(spell(run.proposals().at(0).after), "6 for 6.00 by 3");
  run.decide({.action = Action::CutoffApprove});
  EXPECT_THAT(run.news(),
              ElementsAre("10:00-10:05 a #3 recompute 4 for 4.00 by 2 at 11:00",
                          "10:00-10:05 a #4 approved 6 for 6.00 by 3 at 2026-04-01T00:00"));
  EXPECT_EQ(run.revisions().back().delta.distinct, 1);
}

TEST_F(Distinct, AnUndoKeepsAValueThatAnotherEventStillHas) {
  run.reach("11:00");
  visit("ann", "10:00");
  visit("bo", "10:00");
  const AuditId first = run.decide({.action = Action::Approve}).id;
  visit("bo", "10:00");
  run.decide({.action = Action::Approve});
  run.decide({.action = Action::Undo, .undoes = first});
  EXPECT_THAT(run.results(), ElementsAre("10:00-10:05 a 1 for 1.00 by 1 final"));
}

TEST_F(Distinct, AnAmendmentCountsTheCorrectedValue) {
  run.at("10:00");
  visit("ann", "10:00");
  run.reach("11:00");
  visit("anne", "10:00");
  run.decide({.action = Action::Amend,
              .entries = {1},
              .payload = payloadOf({"visit 2", "10:00", 1, "a", "ann"})});
  EXPECT_THAT(run.results(), ElementsAre("10:00-10:05 a 2 for 2.00 by 1 final"));
  EXPECT_EQ(run.decide({.action = Action::Recompute}).effect.revisions, 0);
}

}  // namespace
}  // namespace tidemark::test
