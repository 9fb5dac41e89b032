// What operators do in the console during tests/week/run, which runs each of these in its turn
// against a live pipeline on a server.

#include <QPlainTextEdit>

#include "tests/ui/window_fixture.h"
#include "ui/decision/review_panel.h"

namespace tidemark::test {
namespace {

class BadWeek : public WindowTest {
 protected:
  void SetUp() override {
    WindowTest::SetUp();
    window->open({.server = qgetenv("TIDEMARK_WEEK_URL").toStdString(),
                  .credentials = {qgetenv("TIDEMARK_TOKEN").toStdString()}});
    ASSERT_TRUE(modeBecomes("ATTACHED"));
  }

  [[nodiscard]] bool confirm(const QString& button) const {
    controlIn<QPlainTextEdit>(*window, "Reason")->setPlainText("a bad week");
    for (const ui::ReviewPanel* panel : window->findChildren<ui::ReviewPanel*>()) {
      if (panel->isVisible()) return clickButton(*panel, button);
    }
    return false;
  }
};

TEST_F(BadWeek, DISABLED_ApprovesWhatCameTooLate) {
  ASSERT_TRUE(clickButton(*window, "Quarantine"));
  ASSERT_TRUE(clickButton(*window, "Review all"));
  ASSERT_TRUE(shows("too-late events"));
  ASSERT_TRUE(confirm("Apply"));
  EXPECT_TRUE(shows("Applied"));
}

TEST_F(BadWeek, DISABLED_AsksToChangeSettledResults) {
  ASSERT_TRUE(clickButton(*window, "Approvals"));
  ASSERT_TRUE(clickButton(*window, "Approve all"));
  ASSERT_TRUE(confirm("Ask a second person"));
  EXPECT_TRUE(shows("Another approver must answer it"));
}

TEST_F(BadWeek, DISABLED_ApprovesTheRequest) {
  ASSERT_TRUE(clickButton(*window, "Approvals"));
  ASSERT_TRUE(clickButton(*window, "Review the request"));
  ASSERT_TRUE(confirm("Approve request"));
  EXPECT_TRUE(shows("by first, approved by second"));
}

}  // namespace
}  // namespace tidemark::test
