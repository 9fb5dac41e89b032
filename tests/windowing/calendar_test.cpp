#include "tests/support/engine/matchers.h"

namespace tidemark::test {
namespace {

TEST(Calendar, ADayFollowsItsZoneThroughBothChangesOfTheClocks) {
  Driver run({"window.size=1d", "window.time_zone=America/New_York"});
  for (const char* time : {"2026-03-08T05:00Z", "2026-03-09T03:59:59.999Z", "2026-11-01T04:00Z",
                           "2026-11-02T04:59:59.999Z", "2026-11-02T05:00Z"}) {
    run.at(time).receive({time, time});
  }
  run.endInput();
  EXPECT_THAT(run.results(), ElementsAre("2026-03-08T05:00-2026-03-09T04:00 a 2 for 2.00 settled",
                                         "2026-11-01T04:00-2026-11-02T05:00 a 2 for 2.00 final",
                                         "2026-11-02T05:00-2026-11-03T05:00 a 1 for 1.00 final"));
  EXPECT_THAT(run.faults(), IsEmpty());
}

// Havana's clocks skip from 00:00 to 01:00 in March, and show midnight twice in November.
// In a year that is long past, as Cuba's rules change.
TEST(Calendar, ADayBeginsOnceWhereMidnightIsSkippedOrRepeated) {
  Driver run({"window.size=1d", "window.time_zone=America/Havana"});
  for (const char* time : {"2024-03-10T05:00Z", "2024-11-03T04:30Z", "2024-11-03T05:30Z"}) {
    run.at(time).receive({time, time});
  }
  run.endInput();
  EXPECT_THAT(run.results(), ElementsAre("2024-03-10T05:00-2024-03-11T04:00 a 1 for 1.00 settled",
                                         "2024-11-03T04:00-2024-11-04T05:00 a 2 for 2.00 final"));
}

TEST(Calendar, AWeekBeginsOnMondayAndTakesADecisionLikeAnyWindow) {
  Driver run({"window.size=7d", "window.time_zone=Europe/Paris"});
  run.at("2026-03-29T22:00Z").receive({"sunday", "2026-03-29T21:59:59.999Z"});
  run.reach("2026-03-29T22:30Z");
  EXPECT_EQ(run.receive({"monday", "2026-03-22T23:00Z"}), "too_late");
  run.decide({.action = Action::Recompute});
  EXPECT_THAT(run.results(), ElementsAre("2026-03-22T23:00-2026-03-29T22:00 a 2 for 2.00 final"));
  EXPECT_THAT(run.faults(), IsEmpty());
}

TEST(Calendar, OtherSizesAlignToTheEpochOnBothSidesOfIt) {
  Driver run({"window.size=7m", "window.time_zone=Asia/Kathmandu"});
  run.at("1970-01-01T00:00Z").receive({"before", "1969-12-31T23:59:59.999Z"});
  run.receive({"after", "1970-01-01T00:00Z"});
  run.endInput();
  EXPECT_THAT(run.results(), ElementsAre("1969-12-31T23:53-1970-01-01T00:00 a 1 for 1.00 final",
                                         "1970-01-01T00:00-1970-01-01T00:07 a 1 for 1.00 final"));
}

}  // namespace
}  // namespace tidemark::test
