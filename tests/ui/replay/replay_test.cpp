#include "engine/api/arrival_map.h"
#include "engine/demo/random.h"
#include "tests/ui/window_fixture.h"

namespace tidemark::test {
namespace {

using namespace std::chrono_literals;

Time onExampleDay(const std::string& time) {
  return *parseIso("2026-03-02T" + time + "Z");
}

std::vector<Revision> everyRevisionOf(const Client& client) {
  std::vector<Revision> revisions;
  client.revisions({}, [&](const Revision& revision) { revisions.push_back(revision); });
  return revisions;
}

class ReplayTest : public WindowTest {
 protected:
  void openPaused(const std::filesystem::path& keptStore = {}) {
    window->open({.file = recording, .store = keptStore, .paused = true});
    ASSERT_TRUE(modeBecomes("PAUSED"));
    ASSERT_TRUE(eventually([&] { return window->replay()->position().has_value(); }));
  }

  // Whether the store comes to hold just the records that arrive by then.
  bool arrivesAt(Time time) const {
    const std::string stamp = R"("arrival_time":")" + formatIso(time) + '"';
    std::int64_t due = 0;
    std::istringstream lines(exampleOrders());
    for (std::string line; std::getline(lines, line);) {
      if (line.compare(line.find("\"arrival_time"), stamp.size(), stamp) <= 0) ++due;
    }
    return eventually([&] {
      return window->replay()->position() == time && !window->replay()->seeking() &&
             window->session()->status().health.activity.fates.read() == due;
    });
  }
};

TEST_F(ReplayTest, ResultsDoNotDependOnHowItWasPlayed) {
  record(exampleOrders());
  ASSERT_NO_FATAL_FAILURE(openPaused());
  ui::Replay& replay = *window->replay();
  Random random(7);
  for (int move = 0; move < 24; ++move) {
    switch (move % 6) {
      case 0: replay.goTo(onExampleDay("09:00:00") + random.within(150min)); break;
      case 1: press("Alt+Right"); break;
      case 2: replay.setSpeed(static_cast<double>(1 + random.below(5000))); break;
      case 3: press("Alt+Left"); break;
      default: press("Space");
    }
    QTest::qWait(static_cast<int>(random.below(150)));
  }
  press("Alt+Right");
  choose("Replay speed", "Real time");
  choose("Replay speed", "Flat out");
  press("Space");
  ASSERT_TRUE(modeBecomes("REPLAY ENDED"));

  const Client& played = *window->session()->client();
  ASSERT_GT(everyRevisionOf(played).size(), 500);
  EXPECT_TRUE(everyRevisionOf(played) == everyRevisionOf(*session().client()));
  EXPECT_EQ(played.status().health.activity.fates, session().status().health.activity.fates);
  EXPECT_EQ(played.status().pendingEntries(), session().status().pendingEntries());
}

TEST_F(ReplayTest, StepsAndGoesToAnyTimeInEitherDirection) {
  ASSERT_NO_FATAL_FAILURE(openPaused());
  press("Ctrl+2");
  type("Go to a time", "10:42\r");
  ASSERT_TRUE(arrivesAt(onExampleDay("10:42:00")));
  ASSERT_TRUE(clickButton(*window, "Step ahead"));
  ASSERT_TRUE(arrivesAt(onExampleDay("10:45:00")));
  ASSERT_TRUE(clickButton(*window, "Step back"));
  ASSERT_TRUE(arrivesAt(onExampleDay("10:40:00")));

  window->session()->setZone(*TimeZone::named("Europe/Paris"));
  type("Go to a time", "2026-03-02 10:10:30\r");
  ASSERT_TRUE(arrivesAt(onExampleDay("09:10:30")));
  EXPECT_TRUE(modeBecomes("PAUSED"));
  EXPECT_EQ(window->workspace()->currentPage(), ui::PageId::Windows);

  type("Go to a time", "teatime\r");
  EXPECT_TRUE(shows("That is not a time"));
}

TEST_F(ReplayTest, GoesBackFromTheEndWithTheMouseAndAsksBeforeDroppingDecisions) {
  window->open({.file = recording, .overrides = {"recompute.every=off"}});
  ASSERT_TRUE(modeBecomes("REPLAY ENDED"));
  window->session()->client()->decide({.action = Action::Reject, .why = "Known noise"});

  auto* scrubber = window->findChild<ui::Scrubber*>();
  QTest::mouseClick(scrubber, Qt::LeftButton);
  ASSERT_TRUE(shows("Going back drops the 1 decision"));
  EXPECT_TRUE(modeBecomes("REPLAY ENDED"));
  ASSERT_TRUE(clickButton(*window, "Go back anyway"));
  ASSERT_TRUE(modeBecomes("PAUSED"));
  EXPECT_LT(abs(*window->replay()->position() - onExampleDay("10:30:00")), 5min);
  EXPECT_TRUE(eventually([&] { return window->session()->status().lastAudit == 0; }));
}

TEST_F(ReplayTest, NeverRewindsAStoreThatIsKept) {
  ASSERT_NO_FATAL_FAILURE(openPaused(store()));
  type("Go to a time", "10:00\r");
  ASSERT_TRUE(arrivesAt(onExampleDay("10:00:00")));
  type("Go to a time", "09:30\r");
  EXPECT_TRUE(shows("This replay cannot go back"));
  EXPECT_TRUE(arrivesAt(onExampleDay("10:00:00")));
}

using ArrivalMapTest = StoreTest;

TEST_F(ArrivalMapTest, CountsEveryRecordInTheRangeAndThinsOnlyTheCommonFates) {
  record(exampleOrders(12'000));
  const Client& client = *session().client();
  const FateCounts fates = session().status().health.activity.fates;
  const ArrivalMap whole = client.arrivalMap({}, 500);
  EXPECT_EQ(whole.groups.at({Fate::OnTime}).count, fates.onTime);
  EXPECT_THAT(whole.groups.at({Fate::OnTime}).points.size(),
              testing::AllOf(testing::Gt(250), testing::Le(500)));
  EXPECT_EQ(whole.groups.at({Fate::Duplicate}).points.size(), fates.duplicate);
  EXPECT_TRUE(std::ranges::is_sorted(whole.watermark, {}, &ArrivalPoint::eventTime));
  EXPECT_EQ(whole.watermark.back().eventTime, session().status().health.watermark);

  std::int64_t inParts = 0;
  const Time first = onExampleDay("09:17:03");
  const Time second = onExampleDay("11:21:47");
  for (const TimeRange part : {TimeRange{.to = first}, {first, second}, {.from = second}}) {
    for (const auto& [reception, group] : client.arrivalMap(part).groups) inParts += group.count;
  }
  EXPECT_EQ(inParts, fates.read());
}

}  // namespace
}  // namespace tidemark::test
