#include "engine/base/login_name.h"
#include "engine/base/text.h"
#include "engine/runtime/local_client.h"
#include "tests/ui/window_fixture.h"
#include "ui/charts/arrival_scatter.h"

namespace tidemark::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;

const Window kWatched{*parseIso("2026-03-02T10:00:00Z"), *parseIso("2026-03-02T10:05:00Z")};

// The watched window's orders that arrive before `until`, added up without the engine.
Totals ordersUntil(Time until) {
  std::map<std::uint64_t, std::int64_t> cents;
  for (const MadeOrder& order : ordersOf(Scenario::Story)) {
    if (kWatched.contains(order.placedAt) && order.arrivesAt < until) cents[order.id] = order.cents;
  }
  Totals totals{std::ssize(cents)};
  for (const auto& [id, each] : cents)
    totals.sum += Decimal::fromBillionths(Int128{each} * 10'000'000);
  return totals;
}

class DemoTest : public WindowTest {
 protected:
  std::string label(const char* name) const {
    return window->findChild<QLabel*>(name)->text().toStdString();
  }
  bool pausesWith(const std::string& sentence) const {
    return modeBecomes("PAUSED") && shows(sentence);
  }
  std::vector<Revision> history() const {
    return window->session()->client()->history({kWatched, makeKey({})});
  }
  std::int64_t marks(Reception reception) const {
    const auto& groups = window->findChild<ui::ArrivalScatter*>()->map().groups;
    return groups.contains(reception) ? std::ssize(groups.at(reception).points) : 0;
  }
};

TEST_F(DemoTest, TheArrowKeysReadTheMarks) {
  window->open({.demo = Scenario::Story});
  ASSERT_TRUE(pausesWith("will add up here"));
  choose("Replay speed", "3,600×");
  press("Space");
  ASSERT_TRUE(pausesWith("an early look at"));
  ASSERT_TRUE(eventually([&] { return marks({Fate::OnTime}) > 50; }));
  auto* scatter = window->findChild<ui::ArrivalScatter*>();
  const auto lookAfter = [&](Qt::Key key, Qt::KeyboardModifier modifier) {
    QTest::keyClick(scatter, key, modifier);
    return scatter->grab().toImage();
  };
  const QImage first = lookAfter(Qt::Key_Right, Qt::NoModifier);
  EXPECT_NE(lookAfter(Qt::Key_Right, Qt::ShiftModifier), first);
  EXPECT_EQ(lookAfter(Qt::Key_Left, Qt::ShiftModifier), first);
}

TEST_F(DemoTest, ShowsADirectorWhyANumberChanges) {
  window->open({.demo = Scenario::Story});
  ASSERT_TRUE(pausesWith("Orders placed from 10:00 to 10:05 will add up here"));
  choose("Replay speed", "3,600×");

  for (std::size_t step = 1; const char* sentence :
                             {"an early look at", "The watermark passed 10:05", "was corrected",
                              "Any later ones wait in quarantine", "for the scheduled recompute"}) {
    press("Space");
    ASSERT_TRUE(pausesWith(sentence)) << textIn(*window);
    const std::vector<Revision> revisions = history();
    ASSERT_EQ(revisions.size(), step++);
    const Totals expected = ordersUntil(revisions.back().emittedAt);
    EXPECT_EQ(label("total"), describeAmount(expected.sum));
  }
  const Totals before = history().back().totals;
  const Totals all = ordersUntil(kDistantFuture);
  press("Space");
  ASSERT_TRUE(
      pausesWith(countOf(all.count - before.count, "order") + " arrived after the cutoff."));
  EXPECT_EQ(label("total"), describeAmount(before.sum));
  EXPECT_EQ(marks({Fate::Quarantined, Reason::PastCutoff}), all.count - before.count);
  EXPECT_EQ(marks({Fate::Late}), window->session()->status().health.activity.fates.late);

  ASSERT_TRUE(clickButton(*window, "Approve 3 orders"));
  EXPECT_TRUE(shows("Say why"));
  type("Why you approve", "Checked against the till\r");
  ASSERT_TRUE(shows("changed only when " + loginName() + " approved them"));
  EXPECT_EQ(label("total"), describeAmount(all.sum));
  EXPECT_EQ(window->session()->client()->auditRecord(*history().back().decision).why,
            "Checked against the till");
  EXPECT_LE(window->minimumSizeHint().width(), 1366);
  EXPECT_LE(window->minimumSizeHint().height(), 700);

  press("Alt+Left");
  ASSERT_TRUE(pausesWith("for the scheduled recompute"));
  EXPECT_EQ(label("total"), describeAmount(before.sum));
}

TEST_F(DemoTest, ChangesNothingPastTheCutoffUnlessTheViewerApproves) {
  ASSERT_TRUE(clickButton(*window, "Play the demo"));
  ASSERT_TRUE(modeBecomes("REPLAY"));
  QTest::keyClick(buttonIn(*window, "Pause at each step"), Qt::Key_Space);
  choose("Replay speed", "Flat out");
  ASSERT_TRUE(modeBecomes("REPLAY ENDED"));
  EXPECT_TRUE(shows("will not change unless someone approves them"));
  EXPECT_EQ(history().back().kind, RevisionKind::Recompute);
}

TEST(Demo, TheStoryHasEveryKindOfRevisionWithOtherSeedsToo) {
  using enum RevisionKind;
  for (const std::uint64_t seed : {2, 3}) {
    const ui::Demo demo = ui::prepareDemo(Scenario::Story, {}, seed);
    EXPECT_THAT(demo.steps, ElementsAre(Early, OnTime, Correction, Final, Recompute, Approved));
    EXPECT_EQ(demo.plan.stops.size(), demo.steps.size());
  }
}

TEST_F(DemoTest, FollowsOtherSettingsInsteadOfAScript) {
  window->open({.overrides = {"lateness.allowed=38m", "lateness.cutoff=1h"},
                .demo = Scenario::Story,
                .startAt = kDistantFuture});
  ASSERT_TRUE(modeBecomes("REPLAY ENDED"));
  EXPECT_TRUE(shows("After waiting 38 min for late orders"));
  EXPECT_EQ(buttonIn(*window, "Approve "), nullptr);
}

class IncidentTest : public DemoTest, public testing::WithParamInterface<Scenario> {};

TEST_P(IncidentTest, PausesAtItsPeakAndSaysWhatTheEngineFound) {
  window->open({.speed = 0, .demo = GetParam()});
  ASSERT_TRUE(modeBecomes("PAUSED"));
  const Status& status = window->session()->status();
  ASSERT_TRUE(eventually([&] { return status.health.clock > *outlineOf(GetParam()).peak - 10s; }));
  const auto expectHeld = [&](Reason reason) {
    ASSERT_EQ(status.pendingGroups.size(), 1);
    EXPECT_EQ(status.pendingGroups[0].reason, reason);
    EXPECT_GT(status.pendingEntries(), 100);
    EXPECT_TRUE(shows(countOf(status.pendingEntries(), "order")));
    ASSERT_TRUE(clickButton(*window, "Open Quarantine"));
    EXPECT_EQ(window->workspace()->currentPage(), ui::PageId::Quarantine);
  };
  switch (GetParam()) {
    case Scenario::MobileOutage: return expectHeld(Reason::TooLate);
    case Scenario::BadSchema: return expectHeld(Reason::Invalid);
    case Scenario::WrongClock: return expectHeld(Reason::Future);
    case Scenario::RetryStorm:
      EXPECT_GT(status.health.activity.fates.duplicateRatio(), 0.3);
      EXPECT_TRUE(shows(describeCount(status.health.activity.fates.duplicate) + " of "));
      break;
    default:
      EXPECT_TRUE(shows("5 windows cannot complete"));
      ASSERT_TRUE(clickButton(*window, "Open the Overview"));
      EXPECT_TRUE(shows("Partition 3"));
  }
}

INSTANTIATE_TEST_SUITE_P(Each, IncidentTest, testing::ValuesIn(kIncidents), [](const auto& each) {
  return ui::qt(nameOf(each.param)).remove('-').toStdString();
});

TEST(BundledIncidents, MissingDataIsAlertedInTheOutageAndTheStallAndInNoOther) {
  for (std::size_t index = 0; index < kNames<Scenario>.size(); ++index) {
    const auto scenario = static_cast<Scenario>(index);
    const ui::Demo demo = ui::prepareDemo(scenario, {});
    std::vector<std::string> told;
    for (const Alert& alert :
         LocalClient(
             std::filesystem::path(demo.plan.options.input).replace_filename("rehearsal.db"))
             .alerts({})) {
      if (alert.kind >= AlertKind::SilentPartition) told.push_back(alert.subject);
    }
    std::vector<std::string> expected;
    if (scenario == Scenario::StalledPartition) expected = {"Partition 3"};
    if (scenario == Scenario::MobileOutage) expected = {"region ap-south"};
    EXPECT_EQ(told, expected) << nameOf(scenario);
  }
}

}  // namespace
}  // namespace tidemark::test
