#include "tests/support/engine/driver.h"
#include "tests/support/engine/matchers.h"

namespace tidemark::test {
namespace {

using testing::ThrowsMessage;

// One window gets an order on time, a late one, and three that are too late.
class FromATotal : public testing::Test {
 protected:
  void SetUp() override {
    run.at("10:01").receive({"on time", "10:00", 10, "a", "ana"});
    run.receive({"on time", "10:00", 10, "a", "ana"});
    run.receive({"other", "10:01", 500, "b", "bo"});
    run.reach("10:10");
    run.at("10:20").receive({"late", "10:02", 20, "a", "bo"});
    run.reach("11:00");
    run.receive({"held 1", "10:03", 1, "a", "cy"});
    run.receive({"held 2", "10:03", 2, "a", "cy"});
    run.receive({"held 3", "10:04", 4, "a", "ana"});
    run.receiveLine("garbage");
    run.reach("11:30");
  }

  Lines events(const EventFilter& filter, std::int64_t limit = -1) {
    Lines ids;
    run.client().events(filter, limit,
                        [&](const CountedEvent& event) { ids.push_back(*event.eventId); });
    return ids;
  }

  Lines asOf(Moment time) {
    Lines found;
    run.client().results({.key = {{0, "a"}}, .asOf = time.time}, {}, {}, [&](const Result& result) {
      found.push_back(fmt::format("{} {}", spell(result.latest.totals), nameOf(result.state)));
    });
    return found;
  }

  static Lines causesOf(const Comparison& comparison) {
    Lines lines;
    for (const ChangeCause& cause : comparison.causes)
      lines.push_back(fmt::format("{}: {} {}", describeCause(cause), spell(cause.change),
                                  testing::PrintToString(cause.eventIds)));
    return lines;
  }

  AuditId approve(const std::string& where) {
    return run.decide({.action = Action::Approve, .filter = {.where = where}}).id;
  }

  Driver run{{"computed.double=amount * 2"}};
};

TEST_F(FromATotal, EventsAreThoseThatItAddsUp) {
  approve("user = 'cy' AND amount = 2");
  EXPECT_THAT(events({.key = {{0, "a"}}}), ElementsAre("on time", "late", "held 2"));
  EXPECT_THAT(events({.set = EventSet::Late}), ElementsAre("late"));
  EXPECT_THAT(events({.eventTime = {Moment("10:02").time, Moment("10:04").time}}),
              ElementsAre("late", "held 2"));
  EXPECT_THAT(events({}, 1), ElementsAre("on time"));
}

TEST_F(FromATotal, AnyFieldCanBeSearchedAndAnExpressionThatFailsDoesNotMatch) {
  EXPECT_THAT(events({.where = "user = 'bo'"}), ElementsAre("other", "late"));
  EXPECT_THAT(events({.where = "double = 40"}), ElementsAre("late"));
  EXPECT_THAT(events({.where = "10 / (amount - 10) = 1"}), ElementsAre("late"));
  EXPECT_EQ(run.client().countEntries({.where = "user IS NULL"}), 0) << "Garbage has no fields.";
  EXPECT_THAT([&] { events({.where = "user = "}); },
              ThrowsMessage<UsageError>(HasSubstr("The filter")));
}

TEST_F(FromATotal, AnAmendedEntryIsSearchedAsItIsNow) {
  run.decide({.action = Action::Amend,
              .entries = {4},
              .payload = payloadOf({"mended", "10:04", 8, "a", "di"})});
  EXPECT_THAT(events({.where = "user = 'di'"}), ElementsAre("mended"));
}

TEST_F(FromATotal, ABreakdownSetsEachValueBesideItsUsualShare) {
  const Breakdown found = run.client().entryBreakdown({}, {"user"});
  Lines groups;
  for (const ValueGroup& group : found.groups)
    groups.push_back(fmt::format("{} | {} | {:.2f} {:.2f}", group.condition, spell(group.totals),
                                 group.share, *group.usualShare));
  EXPECT_THAT(groups,
              ElementsAre("user = 'cy' | 2 for 3.00 | 0.50 0.00", " | 1 for 0.00 | 0.25 0.00",
                          "user = 'ana' | 1 for 4.00 | 0.25 0.00"));
  const Breakdown late = run.client().entryBreakdown({.reasons = {Reason::TooLate}}, {"shop"});
  EXPECT_EQ(late.groups.at(0).usualShare, 1)
      << "Of the five minutes around them, which begin just after 10:01.";
  EXPECT_THAT(found.fields, AllOf(Contains("user"), Contains("double")));
  EXPECT_EQ(run.client().eventBreakdown({}, {"user", 1}).groups.at(0).condition, "user = 'bo'");
}

TEST_F(FromATotal, AResultIsShownAsItWasPublished) {
  approve("true");
  EXPECT_THAT(asOf("10:04"), IsEmpty());
  EXPECT_THAT(asOf("10:15"), ElementsAre("1 for 10.00 provisional"));
  EXPECT_THAT(asOf("11:15"), ElementsAre("2 for 30.00 final"));
  EXPECT_THAT(asOf("11:30"), ElementsAre("5 for 37.00 final"));
  const auto pendingAt = [&](Moment time) {
    return spell(run.client().rollUp({.filter = {.asOf = time.time}}).rows.at(0).pending);
  };
  EXPECT_EQ(pendingAt("10:30"), "0 for 0.00");
  EXPECT_EQ(pendingAt("11:15"), "3 for 7.00");
  EXPECT_EQ(pendingAt("11:30"), "0 for 0.00");
}

TEST_F(FromATotal, EachChangeHasItsCauseAndItsEvents) {
  approve("user = 'cy'");
  run.decide({.action = Action::Exclude, .eventIds = {"other"}});
  run.change({"recompute.every=1m"});
  run.reach("11:40");
  const Comparison found =
      run.client().compare({.filter = {.asOf = Moment("10:15").time}, .mostEventIds = 9});
  EXPECT_THAT(causesOf(found),
              ElementsAre(R"(Late events: 1 for 20.00 { "late" })",
                          R"(Held events, approved: 2 for 3.00 { "held 1", "held 2" })",
                          R"(Events excluded: -1 for -500.00 { "other" })",
                          R"(Too-late events, applied by the schedule: 1 for 4.00 { "held 3" })"));
  EXPECT_EQ(spell(found.totals.at(0).then), "2 for 510.00");
  EXPECT_EQ(spell(found.totals.at(0).now), "5 for 37.00");
  EXPECT_EQ(spell(run.client().compare({}).totals.at(0).then), "3 for 530.00")
      << "When first final.";
}

TEST(Comparison, TellsADecisionOnAnOpenWindowFromTheEventsThatWentOutWithIt) {
  Driver run({"emit.early_every=10s"});
  run.at("10:00").receive({"fraud", "10:00", 900});
  run.reach("10:01");
  run.receive({"new", "10:01", 5});
  run.decide({.action = Action::Exclude, .eventIds = {"fraud"}});
  run.reach("10:02");
  const Comparison found = run.client().compare({.filter = {.asOf = Moment("10:00:30").time}});
  ASSERT_EQ(found.causes.size(), 2);
  EXPECT_EQ(spell(found.causes[0].change), "1 for 5.00");
  EXPECT_EQ(spell(found.causes[1].change), "-1 for -900.00");
}

TEST(AsOf, HasASessionThatWasRetractedSince) {
  Driver run({"window.type=session", "window.gap=5m"});
  run.at("10:00").receive({"first", "10:00"});
  run.reach("11:00");
  run.receive({"late", "10:03"});
  run.reach("11:10");
  run.decide({.action = Action::Approve});
  Lines found;
  run.client().results({.asOf = Moment("11:05").time}, {}, {}, [&](const Result& result) {
    found.push_back(spell(result.latest.windowKey));
  });
  EXPECT_THAT(found, ElementsAre("10:00-10:05 a"));
  EXPECT_EQ(spell(run.client().compare({}).causes.at(0).change), "1 for 1.00");
}

}  // namespace
}  // namespace tidemark::test
