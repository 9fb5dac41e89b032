#include <random>

#include "tests/support/engine/driver.h"
#include "tests/support/engine/matchers.h"
#include "tests/support/property.h"

namespace tidemark::test {
namespace {

const Lines kMeasures{"fields.distinct=user", "measures.largest=max(amount)",
                      "measures.smallest=min(amount)",
                      "measures.spenders=count(distinct user) FILTER (WHERE amount > 4)"};

Lines measuresAnd(const Lines& settings) {
  Lines all = kMeasures;
  all.insert(all.end(), settings.begin(), settings.end());
  return all;
}

Decision excluding(Lines ids) {
  return {.action = Action::Exclude, .eventIds = std::move(ids)};
}

Decision excludingWhere(std::string where) {
  return {.action = Action::Exclude, .events = {.where = std::move(where)}};
}

TEST(Exclusion, FindsTheMeasuresAgainWithoutTheEventAndWithItAfterTheUndo) {
  Driver run(kMeasures);
  run.at("10:00").receive({"small", "10:00", 2, "a", "ana"});
  run.receive({"fraud", "10:00", 900, "a", "eve"});
  run.receive({"usual", "10:00", 7, "a", "ana"});
  run.reach("11:00");
  const AuditRecord receipt = run.decide(excluding({"fraud"}));
  EXPECT_EQ(spell(receipt.effect.excluded), "1 for 900.00");
  EXPECT_THAT(run.results(), ElementsAre("10:00-10:05 a 2 for 9.00 by 1 [7.00 2.00 1] final"));
  EXPECT_EQ(run.receive({"fraud", "10:00", 900, "a", "eve"}), "duplicate");
  EXPECT_EQ(spell(run.client().reconcile({}).total[Share::Excluded]), "1 for 900.00");
  EXPECT_THAT(run.refusalOf(excluding({"fraud"})),
              HasSubstr("No event \"fraud\" is in the results"));

  run.decide({.action = Action::Undo, .undoes = receipt.id});
  EXPECT_THAT(run.results(), ElementsAre("10:00-10:05 a 3 for 909.00 by 2 [900.00 2.00 2] final"));
  EXPECT_THAT(run.faults(), IsEmpty());
}

TEST(Exclusion, AValueThatAnotherEventHasTooStaysCounted) {
  Driver run({"fields.distinct=user"});
  run.at("10:01").receive({"first", "10:00", 1, "a", "ana"});
  run.receive({"second", "10:01", 1, "a", "ana"});
  run.decide(excluding({"first"}));
  run.receive({"third", "10:01", 1, "a", "ana"});
  run.reach("11:00");
  EXPECT_THAT(run.results(), ElementsAre("10:00-10:05 a 2 for 2.00 by 1 final"));
  EXPECT_THAT(run.faults(), IsEmpty());
}

TEST(Exclusion, KeepsWhatCameToAnOpenWindowSinceThePreviewAndLeavesThatAlone) {
  Driver run(kMeasures);
  run.at("10:01").receive({"test 1", "10:00", 50, "a", "test"});
  Decision decision = excludingWhere("user = 'test'");
  decision.expect = run.client().preview(decision).token;
  run.receive({"test 2", "10:01", 30, "a", "test"});
  EXPECT_EQ(spell(run.decide(decision).effect.excluded), "1 for 50.00");
  run.reach("11:00");
  EXPECT_THAT(run.results(), ElementsAre("10:00-10:05 a 1 for 30.00 by 1 [30.00 30.00 1] final"));
}

TEST(Exclusion, CountsTheRecordsThatComeWhileItIsPlanned) {
  Driver run(kMeasures);
  run.at("10:01");
  for (int number = 0; number < 10'000; ++number)
    run.send({std::to_string(number), "10:00", 50, "a", "test"});
  int pauses = 0;
  run.decideBeside(excludingWhere("user = 'test'"), [&] {
    if (++pauses == 2) run.receive({"real", "10:01", 8, "a", "ana"});
  });
  run.reach("11:00");
  EXPECT_THAT(run.results(), ElementsAre("10:00-10:05 a 1 for 8.00 by 1 [8.00 8.00 1] final"));
  EXPECT_THAT(run.faults(), IsEmpty());
}

TEST(Exclusion, SplitsASessionOnceThatHasClosed) {
  Driver run({"window.type=session", "window.gap=5m"});
  run.at("10:08").receive({"first", "10:00"});
  run.receive({"bridge", "10:04"});
  run.receive({"last", "10:08"});
  EXPECT_THAT(run.refusalOf(excluding({"bridge"})), HasSubstr("is still open"));
  run.reach("11:00");
  const AuditId id = run.decide(excluding({"bridge"})).id;
  EXPECT_THAT(run.results(),
              ElementsAre("10:00-10:05 a 1 for 1.00 final", "10:08-10:13 a 1 for 1.00 final"));
  run.decide({.action = Action::Undo, .undoes = id});
  EXPECT_THAT(run.results(), ElementsAre("10:00-10:13 a 3 for 3.00 final"));
  EXPECT_THAT(run.faults(), IsEmpty());
}

TEST(Exclusion, PastTheCutoffIsItselfTheApproval) {
  Driver run;
  run.at("10:00").receive({"fraud", "10:00", 9});
  run.reach("13:00");
  run.news();
  run.decide(excluding({"fraud"}));
  EXPECT_THAT(run.news(), ElementsAre(HasSubstr("approved 0 for 0.00")));
}

TEST(Exclusion, IsRefusedOnceTheRawRecordsHaveExpired) {
  Driver run({"store.retention=3h"});
  run.at("10:00").receive({"old", "10:00"});
  run.at("15:00").receive({"new", "15:00"});
  EXPECT_THAT(run.refusalOf(excluding({"old"})), HasSubstr("expired"));
  Decision ranged = excludingWhere("amount = 1");
  ranged.events.eventTime.from = Moment("09:00").time;
  EXPECT_THAT(run.refusalOf(ranged), HasSubstr("expired"));
  const AuditRecord receipt = run.decide(excludingWhere("amount = 1"));
  EXPECT_EQ(receipt.effect.excluded.count, 1);
  EXPECT_THAT(receipt.note, HasSubstr("Earlier ones have expired"));
}

TEST(Exclusion, IsRefusedOnceTheBeginningOfItsSessionHasExpired) {
  Driver run({"window.type=session", "window.gap=2m", "window.max_length=10m",
              "fields.distinct=user", "store.retention=3h"});
  run.at("10:09").receive({"first", "10:09", 1, "a", "ana"});
  run.at("10:10").receive({"last", "10:10", 1, "a", "eve"});
  run.reach("13:25");
  EXPECT_THAT(run.refusalOf(excluding({"last"})), HasSubstr("expired"));
  EXPECT_THAT(run.results(), ElementsAre(HasSubstr("10:09-10:12 a 2 for 2.00 by 2")));
}

TEST(Exclusion, TakesOutAnAppliedEntryToo) {
  Driver run;
  run.reach("11:00");
  run.receive({"late", "10:00", 4});
  run.decide({.action = Action::Approve});
  const AuditId id = run.decide(excluding({"late"})).id;
  EXPECT_EQ(spell(run.client().reconcile({}).total[Share::Excluded]), "1 for 4.00");
  EXPECT_THAT(run.client().trace("late").at(0).story, HasSubstr("excluded"));
  run.decide({.action = Action::Undo, .undoes = id});
  EXPECT_THAT(run.entries(), ElementsAre("late too_late applied"));
  EXPECT_THAT(run.faults(), IsEmpty());
}

TEST(Reopening, TakesOneEntryOfADecisionBack) {
  Driver run;
  run.reach("11:00");
  run.receive({"right", "10:00", 1});
  run.receive({"wrong", "10:00", 2});
  run.decide({.action = Action::Approve});
  const Decision reopen{.action = Action::Reopen, .entries = {run.entryOf("wrong")}};
  run.decide(reopen);
  EXPECT_THAT(run.entries(), ElementsAre("right too_late applied", "wrong too_late pending"));
  EXPECT_THAT(run.results(), ElementsAre("10:00-10:05 a 1 for 1.00 final"));
  EXPECT_THAT(run.refusalOf(reopen), HasSubstr("pending already"));
  EXPECT_THAT(run.faults(), IsEmpty());
}

// `verify` counts every result again from the raw records, by other code than a decision uses.
class RandomExclusions {
 public:
  RandomExclusions(const Lines& shape, std::int64_t seed)
      : run_(measuresAnd(shape)), random_(seed) {}

  Lines play() {
    for (int step = 0; step < 160; ++step) {
      clock_ += std::chrono::seconds(pick(120));
      const Duration delay = std::chrono::seconds(pick(5) == 0 ? pick(3600) : pick(60));
      run_.at(clock_).receive({std::to_string(step), clock_ - delay, 1 + pick(9),
                               pick(3) == 0 ? "b" : "a", std::to_string(pick(5))});
      if (pick(30) == 0) run_.crash();
      if (pick(8) != 0) continue;
      decide();
      if (Lines faults = run_.faults(); !faults.empty()) return faults;
    }
    run_.endInput();
    return run_.faults();
  }

 private:
  int pick(int limit) { return static_cast<int>(random_() % limit); }

  void decide() try {
    const int kind = pick(7);
    if (kind < 3) {
      done_.push_back(
          run_.decide(excludingWhere(fmt::format("amount = {} OR user = '{}' AND amount > 6",
                                                 1 + pick(9), pick(5))))
              .id);
    } else if (kind == 3) {
      done_.push_back(
          run_.decide({.action = pick(2) == 0 ? Action::Approve : Action::CutoffApprove}).id);
    } else if (kind == 4) {
      run_.decide(
          {.action = Action::Reopen, .filter = {.where = fmt::format("user = '{}'", pick(5))}});
    } else if (!done_.empty()) {
      run_.decide({.action = Action::Undo, .undoes = done_[pick(static_cast<int>(done_.size()))]});
    }
  } catch (const Refusal&) {  // NOLINT(bugprone-empty-catch): such as a second undo
  }

  Driver run_;
  std::mt19937_64 random_;
  Time clock_ = Moment("10:00").time;
  std::vector<AuditId> done_;
};

TEST(Exclusion, LeavesEveryResultAsItsRawRecordsGiveIt) {
  const std::array<Lines, 4> shapes{
      {{"lateness.allowed=10m", "lateness.cutoff=40m", "emit.early_every=1m",
        "recompute.every=30m"},
       {"window.type=sliding", "window.size=10m", "window.slide=4m", "lateness.allowed=5m"},
       {"window.type=session", "window.gap=2m", "lateness.allowed=5m", "recompute.every=20m"},
       {"window.type=session", "window.gap=4m", "window.max_length=10m", "lateness.allowed=1m",
        "emit.early_every=1m"}}};
  checkProperty(3, [&] {
    const std::int64_t seed = anyIn(0, INT32_MAX);
    for (const Lines& shape : shapes) RC_ASSERT(RandomExclusions(shape, seed).play() == Lines());
  });
}

}  // namespace
}  // namespace tidemark::test
