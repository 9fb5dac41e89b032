#include <QApplication>
#include <QComboBox>
#include <QDir>
#include <QPlainTextEdit>

#include "engine/config/pipeline_file.h"
#include "engine/runtime/writer.h"
#include "tests/ui/window_fixture.h"
#include "ui/shell/saved_theme.h"

namespace tidemark::test {
namespace {

using ui::PageId;

QDir scratchStores() {
  return QDir(qEnvironmentVariable("XDG_CACHE_HOME") + "/tidemark", "replay-*", {}, QDir::Dirs);
}

// Counts what any widget paints.
class PaintCounter : public QObject {
 public:
  PaintCounter() { qApp->installEventFilter(this); }

  bool eventFilter(QObject* /*watched*/, QEvent* event) override {
    if (event->type() == QEvent::Paint) ++paints;
    return false;
  }

  int paints = 0;
};

using MainWindowTest = WindowTest;

TEST_F(MainWindowTest, ReplaysIntoAScratchStoreThatCanBeSavedAndIsThenRemoved) {
  window->open({.file = recording});
  ASSERT_TRUE(modeBecomes("REPLAY ENDED"));
  EXPECT_TRUE(shows("\n4,000 records\n"));
  EXPECT_EQ(scratchStores().count(), 1);

  window->saveStore(ui::qt(store().string()));
  ASSERT_TRUE(shows("Saved the store"));
  window.reset();
  ui::Query::waitForAll();
  EXPECT_EQ(scratchStores().count(), 0);
  EXPECT_EQ(session().status().health.activity.fates.read(), 4000);
}

TEST_F(MainWindowTest, PlaysTheExampleGentlyAndCanPauseAndHurryIt) {
  ASSERT_TRUE(clickButton(*window, "Play the example"));
  ASSERT_TRUE(clickButton(*window, "Pause"));
  EXPECT_TRUE(modeBecomes("PAUSED"));
  EXPECT_GT(window->replay()->speed(), 0);
  EXPECT_LT(window->session()->status().health.activity.fates.read(), 4000);
  EXPECT_EQ(window->windowTitle(), "shop");

  QTest::keyClick(window->workspace()->transport()->findChild<QComboBox*>(), Qt::Key_End);
  EXPECT_EQ(window->replay()->speed(), 0);
  QTest::keySequence(window.get(), QKeySequence("Ctrl+P"));
  EXPECT_TRUE(modeBecomes("REPLAY ENDED"));
  EXPECT_TRUE(shows("\n4,000 records\n"));
}

TEST_F(MainWindowTest, OnFlinkThePagesThatReadRawRecordsSayWhatToDoInstead) {
  Writer(store(), withOverrides({}, {"source.brokers=127.0.0.1:1", "source.topic=orders",
                                     "flink.topic=out", "flink.retry_topic=retry"}))
      .commit();
  drop(store());
  ASSERT_TRUE(modeBecomes("STOPPED"));
  press("Ctrl+7");
  EXPECT_TRUE(shows("A search of events is not offered on Flink."));
  press("Ctrl+5");
  EXPECT_TRUE(shows("Advice on lateness is not offered on Flink."));
  EXPECT_TRUE(shows("tidemark record"));
}

TEST_F(MainWindowTest, ClosingAPausedReplayStopsItsEngine) {
  window->open({.file = recording, .speed = 1});
  ASSERT_TRUE(clickButton(*window, "Pause"));
  QTest::keySequence(window.get(), QKeySequence("Ctrl+W"));
  EXPECT_NE(buttonIn(*window, "Open a file"), nullptr);
  ui::Query::waitForAll();
  EXPECT_EQ(scratchStores().count(), 0);
}

TEST_F(MainWindowTest, AttachesToADroppedStoreAndFollowsAnotherEngine) {
  const std::string orders = exampleOrders();
  const std::size_t half = orders.find('\n', orders.size() / 2) + 1;
  record(orders.substr(0, half), {}, true);

  drop(store());
  ASSERT_TRUE(modeBecomes("STOPPED"));
  EXPECT_EQ(window->replay(), nullptr);

  record(orders.substr(half));
  EXPECT_TRUE(shows("\n4,000 records\n"));
}

TEST_F(MainWindowTest, AWrongFileIsExplainedAndWhatWasOpenStays) {
  window->open({.file = recording});
  ASSERT_TRUE(modeBecomes("REPLAY ENDED"));
  const ui::Session* before = window->session();

  window->open({.file = scratch.write("wrong.toml", "[window]\nsiez = \"5m\"\n")});
  EXPECT_TRUE(shows("window.siez"));
  window->open({.file = scratch.path("absent.jsonl")});
  EXPECT_TRUE(shows("Cannot open absent.jsonl"));
  EXPECT_EQ(window->session(), before);
}

TEST_F(MainWindowTest, ReachesEveryPageByKeyboard) {
  window->open({.file = recording});
  ASSERT_TRUE(modeBecomes("REPLAY ENDED"));
  for (int number = 1; const ui::PageLink& link : ui::kPageLinks) {
    QTest::keySequence(window.get(), QKeySequence(QString("Ctrl+%1").arg(number++)));
    EXPECT_EQ(window->workspace()->currentPage(), link.page);
    EXPECT_TRUE(buttonIn(*window, link.name)->isChecked());
  }
  QTest::keySequence(window.get(), QKeySequence("Ctrl+K"));
  QTest::keyClicks(QApplication::focusWidget(), "order-1\r");
  EXPECT_EQ(window->workspace()->currentPage(), PageId::Trace);
}

TEST_F(MainWindowTest, NoPageGoesOnPaintingWhenNothingHappens) {
  window->open({.file = recording});
  ASSERT_TRUE(modeBecomes("REPLAY ENDED"));
  for (const ui::PageLink& link : ui::kPageLinks) {
    window->workspace()->navigate(link.page);
    EXPECT_TRUE(eventually([] {
      PaintCounter counter;
      QTest::qWait(100);
      return counter.paints == 0;
    })) << link.name;
  }
}

TEST_F(MainWindowTest, CountsWhatIsPendingOnTheNavigation) {
  record(exampleOrders(), {"recompute.every=off", "lateness.cutoff=2h30m"});
  window->open({.file = store()});
  ASSERT_TRUE(modeBecomes("STOPPED"));
  const std::int64_t proposals = session().client()->countProposals();
  ASSERT_GT(proposals, 0);
  const auto badgeOf = [&](const char* page) {
    return buttonIn(*window, page)->accessibleDescription();
  };
  EXPECT_EQ(badgeOf("Quarantine"), QString("%1 pending").arg(session().status().pendingEntries()));
  EXPECT_TRUE(
      eventually([&] { return badgeOf("Approvals") == QString("%1 pending").arg(proposals); }));

  session().client()->decide({.action = Action::CutoffReject, .why = "Already reported"});
  EXPECT_TRUE(eventually([&] { return badgeOf("Approvals").isEmpty(); }));
}

TEST_F(MainWindowTest, PreviewsInAStoreThatIsReadOnlyAndOffersNoDecision) {
  record(exampleOrders(), {"recompute.every=off"});
  ui::OpenStore opened = ui::OpenStore::at(store());
  opened.info.readOnlyBecause = "It belongs to another user.";
  ui::Session readOnly(opened);
  ui::Workspace workspace(readOnly, nullptr, nullptr, nullptr);
  workspace.resize(1366, 768);
  workspace.show();
  workspace.navigate(PageId::Quarantine);
  ASSERT_TRUE(clickButton(workspace, "Review all"));
  ASSERT_TRUE(eventually([&] { return buttonIn(workspace, "Apply ") != nullptr; }));
  for (QPlainTextEdit* text : workspace.findChildren<QPlainTextEdit*>()) text->setPlainText("why");
  EXPECT_FALSE(buttonIn(workspace, "Apply ")->isEnabled());
  EXPECT_THAT(textIn(workspace), testing::HasSubstr("The store is read-only."));
}

TEST_F(MainWindowTest, SwitchesThemeAtOnceAndRemembersIt) {
  const auto lightness = [&] { return window->grab().toImage().pixelColor(5, 100).lightnessF(); };
  QTest::keySequence(window.get(), QKeySequence("Ctrl+Shift+D"));
  EXPECT_LT(lightness(), 0.2);
  EXPECT_EQ(ui::savedTheme(), ui::Theme::Mode::Dark);
  QTest::keySequence(window.get(), QKeySequence("Ctrl+Shift+D"));
  EXPECT_GT(lightness(), 0.8);
}

}  // namespace
}  // namespace tidemark::test
