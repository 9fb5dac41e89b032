#include "tests/support/engine/matchers.h"

namespace tidemark::test {
namespace {

// Each copy's fate, and the revision that it entered.
Lines traced(Driver& run, const std::string& eventId) {
  Lines lines;
  for (const TracedCopy& copy : run.client().trace(eventId)) {
    std::string line(copy.entry ? nameOf(copy.entry->reason) : nameOf(copy.fate));
    if (copy.revision) line += " in #" + std::to_string(copy.revision->number);
    lines.push_back(line);
  }
  return lines;
}

TEST(Trace, FindsEveryCopyAndTheRevisionThatEachEntered) {
  Driver run;
  run.at("10:00").receive({"x", "10:00"});
  EXPECT_THAT(traced(run, "x"), ElementsAre("on_time"));
  run.reach("10:05");
  run.receive({"late", "10:00"});
  run.reach("11:00");
  run.receive({"x", "10:00"});
  run.receive({"x", "10:00", 2});
  EXPECT_THAT(traced(run, "x"), ElementsAre("on_time in #1", "duplicate", "conflict"));
  EXPECT_THAT(traced(run, "late"), ElementsAre("late in #2"));
  EXPECT_EQ(run.client().trace("late").at(0).origin, "test.jsonl, line 3");
  EXPECT_THAT(traced(run, "lat"), IsEmpty());
  EXPECT_THAT(traced(run, ""), IsEmpty());
}

TEST(Trace, FollowsAnEntryThroughItsDecisions) {
  Driver run;
  run.reach("11:00");
  run.receive({"x", "10:00"});
  EXPECT_THAT(run.client().trace("x").at(0).story, HasSubstr("pending"));
  const AuditId approval = run.decide({.by = "on-call"}).id;
  EXPECT_THAT(traced(run, "x"), ElementsAre("too_late in #1"));
  EXPECT_THAT(run.client().trace("x").at(0).story, HasSubstr("applied by on-call"));
  run.decide({.action = Action::Undo, .undoes = approval});
  EXPECT_THAT(traced(run, "x"), ElementsAre("too_late"));
}

TEST(Trace, FindsAnIdThatOnlyAnAmendmentGave) {
  Driver run;
  run.reach("11:00");
  run.receiveLine("garbage");
  run.decide({.action = Action::Amend, .entries = {1}, .payload = payloadOf({"x", "10:00"})});
  EXPECT_THAT(traced(run, "x"), ElementsAre("invalid in #1"));
}

TEST(Trace, TellsIdsOfSeveralFieldsApart) {
  Driver run({R"(fields.id=["event_id","user"])"});
  run.at("10:00").receive({"a/b", "10:00", 1, "a", "c"});
  run.receive({"a", "10:00", 1, "a", "b/c"});
  EXPECT_THAT(traced(run, R"(a\/b/c)"), ElementsAre("on_time"));
  EXPECT_THAT(traced(run, R"(a/b\/c)"), ElementsAre("on_time"));
}

}  // namespace
}  // namespace tidemark::test
