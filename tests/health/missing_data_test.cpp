#include "engine/health/alert_wording.h"
#include "tests/support/engine/matchers.h"

namespace tidemark::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::IsEmpty;

// Sends what `eventsAt` gives for each 2 seconds from 10:00 on.
void sendFor(Driver& run, Duration length,
             const std::function<std::vector<Event>(Duration)>& eventsAt,
             Duration restartEvery = 24h) {
  int id = 0;
  for (Duration since{}; since < length; since += 2s) {
    const Time now = Moment("10:00").time + since;
    for (Event event : eventsAt(since)) {
      event.id = std::to_string(++id);
      event.happened = now;
      run.at(now).send(event);
    }
    if (since % restartEvery == Duration()) run.stop();
  }
}

// "10:15:10 to 10:20:10: Partition 7"
Lines spellsOf(Driver& run, AlertKind kind) {
  Lines lines;
  for (const Alert& alert : run.client().alerts({})) {
    if (alert.kind != kind) continue;
    lines.push_back(spell(alert.fired.clock) +
                    (alert.cleared ? " to " + spell(alert.cleared->clock) : "") + ": " +
                    alert.subject);
  }
  return lines;
}

// Partition 3 always sends, and partition 7 when this says so.
Lines silencesWhen(
    const std::function<bool(Duration)>& sevenSends,
    const std::function<bool(Duration)>& anySends = [](Duration) { return true; }) {
  Driver run;
  sendFor(
      run, 30min,
      [&](Duration since) {
        std::vector<Event> events;
        if (anySends(since)) events.push_back({.partition = "3"});
        if (anySends(since) && sevenSends(since)) events.push_back({.partition = "7"});
        return events;
      },
      7min);
  return spellsOf(run, AlertKind::SilentPartition);
}

TEST(SilentPartition, FiresAfterTheLimitAndClearsWithTheNextRecord) {
  EXPECT_THAT(silencesWhen([](Duration since) { return since < 10min || since >= 20min; }),
              ElementsAre("10:15:10 to 10:20:10: Partition 7"));
}

TEST(SilentPartition, IsNotOneThatIsSparseOrHasSentOnlyOnce) {
  EXPECT_THAT(silencesWhen([](Duration since) { return since < 20min && since % 1min == 0s; }),
              IsEmpty());
  EXPECT_THAT(silencesWhen([](Duration since) { return since == 2min; }), IsEmpty());
}

TEST(SilentPartition, IsNotOneThatResumesALittleAfterTheOthers) {
  EXPECT_THAT(silencesWhen([](Duration since) { return since < 10min || since >= 21min; },
                           [](Duration since) { return since < 10min || since >= 20min; }),
              IsEmpty());
}

// Two shops with equal shares. `sells` says whether one does at a time.
Lines dropsWhen(const std::function<bool(char shop, Duration)>& sells,
                Duration restartEvery = 24h) {
  Driver run;
  sendFor(
      run, 3h,
      [&](Duration since) {
        std::vector<Event> events;
        for (const char shop : {'a', 'b'}) {
          if (sells(shop, since)) events.push_back({.key = {shop}});
        }
        return events;
      },
      restartEvery);
  return spellsOf(run, AlertKind::VolumeDrop);
}

TEST(VolumeDrop, NamesTheValueAndKeepsItsOldShareUntilItIsBackWhateverTheRestarts) {
  const auto outage = [](char shop, Duration since) {
    return shop == 'a' || since < 70min || since >= 160min;
  };
  EXPECT_THAT(dropsWhen(outage), ElementsAre("11:19 to 12:43: shop b"));
  EXPECT_EQ(dropsWhen(outage, 7min + 34s), dropsWhen(outage));
}

TEST(VolumeDrop, IsNotAQuietNightNorAValueThatComesInBursts) {
  EXPECT_THAT(
      dropsWhen([](char /*shop*/, Duration since) { return since < 70min || since % 10s == 0s; }),
      IsEmpty());
  EXPECT_THAT(
      dropsWhen([](char shop, Duration since) { return shop == 'a' || since % 45min < 20min; }),
      IsEmpty());
}

TEST(VolumeDrop, FindsABusyValueAmongManyRareOnesAndWithQuotesInIt) {
  Driver run;
  sendFor(run, 2h, [](Duration since) {
    std::vector<Event> events{{.key = std::to_string(since.count())}};
    if (since >= 20min && since < 100min) events.push_back({.key = R"(x\",\"y)"});
    return events;
  });
  EXPECT_THAT(spellsOf(run, AlertKind::VolumeDrop),
              ElementsAre(testing::EndsWith(R"(shop x","y)")));
}

TEST(VolumeDrop, IsNotASurgeOfOtherValues) {
  Driver run;
  sendFor(run, 85min, [](Duration since) {
    std::vector<Event> events(since < 70min ? 1 : 30, {.key = "a"});
    events.push_back({.key = "b"});
    return events;
  });
  EXPECT_THAT(spellsOf(run, AlertKind::VolumeDrop), IsEmpty());
}

}  // namespace
}  // namespace tidemark::test
