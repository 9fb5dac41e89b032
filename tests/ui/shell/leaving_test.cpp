#include <QScreen>
#include <QSettings>

#include "engine/store/sqlite/file_lock.h"
#include "tests/ui/window_fixture.h"

namespace tidemark::test {
namespace {

class Leaving : public WindowTest {
 protected:
  void replayAndDecide() {
    window->open({.file = recording});
    ASSERT_TRUE(modeBecomes("REPLAY ENDED"));
    window->session()->client()->decide({.action = Action::Reject, .why = "a test"});
    ASSERT_TRUE(eventually([&] { return window->session()->status().pendingEntries() == 0; }));
  }
};

TEST_F(Leaving, AReplayWithDecisionsAsksBeforeItIsClosedOrReplayed) {
  ASSERT_NO_FATAL_FAILURE(replayAndDecide());
  press("Ctrl+W");
  ASSERT_TRUE(shows("with the 1 decision made here"));
  ASSERT_TRUE(clickButton(*window, "Stay here"));
  ASSERT_NE(window->session(), nullptr);

  ASSERT_TRUE(clickButton(*window, "Pipeline settings"));
  type("window.size", "1h");
  ASSERT_TRUE(clickButton(*window, "Replay with 1 change"));
  ASSERT_TRUE(clickButton(*window, "Replay anyway"));
  EXPECT_TRUE(eventually(
      [&] { return window->session()->pipeline().window.size == std::chrono::hours(1); }));
}

TEST_F(Leaving, ThereIsNoQuestionOnceTheStoreIsSaved) {
  ASSERT_NO_FATAL_FAILURE(replayAndDecide());
  window->saveStore(ui::qt(store().string()));
  ASSERT_TRUE(shows("Saved the store"));
  EXPECT_TRUE(window->close());
}

TEST_F(Leaving, QuittingAsksWhileASuspendedEngineHoldsADecision) {
  record(exampleOrders(), {}, true);
  const FileLock engine(lockFileOf(store()));
  ASSERT_TRUE(engine.tryTake(kWriterLock));
  window->open({.file = store()});
  ASSERT_TRUE(modeBecomes("STOPPED"));
  press("Ctrl+,");
  type("lateness.allowed", "1h");
  type("Why you change them", "phones\r");
  ASSERT_TRUE(eventually([&] { return window->session()->isDeciding(); }));
  EXPECT_FALSE(window->close());
  EXPECT_TRUE(shows("A decision has not been applied yet"));
  ASSERT_TRUE(clickButton(*window, "Quit anyway"));
  EXPECT_TRUE(eventually([&] { return !window->isVisible(); }));
}

TEST_F(Leaving, TheTitleFollowsTheViewAndTheFirstWindowFitsTheScreen) {
  window->open({.file = recording});
  ASSERT_TRUE(modeBecomes("REPLAY ENDED"));
  EXPECT_EQ(window->windowTitle(), "orders");
  window->open({.file = recording, .setUp = true});
  EXPECT_TRUE(eventually([&] { return window->windowTitle().startsWith("Set up"); }));
  QSettings().remove("geometry");
  EXPECT_LT(ui::MainWindow().height(), window->screen()->availableSize().height());
}

}  // namespace
}  // namespace tidemark::test
