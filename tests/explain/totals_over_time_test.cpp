#include "tests/support/engine/matchers.h"

namespace tidemark::test {
namespace {

using namespace std::chrono_literals;

// 10:00 2 for 3.00, by arrival 1 for 1.00
Lines barsOf(Driver& run, const ResultFilter& filter, int maxBars = 100) {
  const TotalsOverTime totals = run.client().totalsOverTime({filter, maxBars});
  const ArrivalTotals arrivals = run.client().arrivalTotals({filter, totals.step});
  Lines lines;
  for (const TotalsBar& bar : totals.bars) {
    lines.push_back(spell(bar.span.from) + ' ' + spell(bar.all()) + ", by arrival " +
                    spell(arrivals.in(bar.events)));
  }
  return lines;
}

void receiveLateOrders(Driver& run) {
  run.at("10:01").receive({"prompt", "10:01", 1});
  run.at("10:11").receive({"late", "10:02", 2});
  run.receive({"late", "10:02", 2});
  run.receive({"other key", "10:11", 4, "Berlin"});
  run.at("10:16").receive({"last", "10:16", 8});
  run.endInput();
}

TEST(TotalsOverTime, ALateEventIsInItsOwnWindowAndNotInTheOneThatItArrivedIn) {
  Driver run;
  receiveLateOrders(run);
  EXPECT_THAT(barsOf(run, {}), ElementsAre("10:00 2 for 3.00, by arrival 1 for 1.00",
                                           "10:05 0 for 0.00, by arrival 0 for 0.00",
                                           "10:10 1 for 4.00, by arrival 2 for 6.00",
                                           "10:15 1 for 8.00, by arrival 1 for 8.00"));
  EXPECT_THAT(barsOf(run, {}, 2), ElementsAre("10:00 2 for 3.00, by arrival 1 for 1.00",
                                              "10:10 2 for 12.00, by arrival 3 for 14.00"));
}

TEST(TotalsOverTime, BothSidesFollowTheFilter) {
  Driver run;
  receiveLateOrders(run);
  const TimeRange inside{Moment("10:12").time, Moment("10:13").time};
  EXPECT_THAT(barsOf(run, {.windows = inside}),
              ElementsAre("10:10 1 for 4.00, by arrival 2 for 6.00"));
  for (const ResultFilter& filter :
       {ResultFilter{.key = {{0, "Berlin"}}}, ResultFilter{.keyText = "BERL"}}) {
    EXPECT_THAT(barsOf(run, filter), ElementsAre("10:10 1 for 4.00, by arrival 1 for 4.00"));
  }
}

TEST(TotalsOverTime, ArrivalsGoOnFromWhereTheyHadComeTo) {
  Driver run;
  run.at("11:00").receive({"first", "11:00", 1});
  const ArrivalTotals before = run.client().arrivalTotals({.step = 5min});
  EXPECT_EQ(run.receive({"held", "10:00", 2}), "too_late");
  EXPECT_EQ(spell(run.client().arrivalTotals(before).in({})), "2 for 3.00");
}

}  // namespace
}  // namespace tidemark::test
