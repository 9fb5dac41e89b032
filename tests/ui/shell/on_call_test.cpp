// On call for a server's pipelines, through the real widgets.

#include <QPlainTextEdit>
#include <QSettings>
#include <QSignalSpy>
#include <deque>

#include "engine/runtime/local_client.h"
#include "tests/support/test_server.h"
#include "tests/ui/review_fixture.h"
#include "tests/ui/window_fixture.h"
#include "ui/decision/review_panel.h"

namespace tidemark::test {
namespace {

class OnCall : public WindowTest {
 protected:
  void SetUp() override {
    WindowTest::SetUp();
    const std::vector<std::string> settings{"fields.keys=region", "window.size=1h",
                                            "lateness.cutoff=4h", "recompute.every=off",
                                            "approvals.second_person=true"};
    record(linesOf({{"old", 10, "02T03:10", "02T03:10"}, {"new", 10, "02T10:10", "02T10:10"}}),
           settings);
    LocalClient(store()).backUp(scratch.path("calm.db"));
    record(linesOf({{"now", 1, "02T13:00", "02T13:00"},
                    {"late", 3, "02T10:11", "02T13:01"},
                    {"past", 2, "02T03:11", "02T13:01"}}),
           settings, true);
    server.emplace(std::vector{store(), scratch.path("calm.db")});
  }

  void signIn(const std::string& token) {
    ASSERT_TRUE(clickButton(*window, "Connect to a server"));
    type("Address", ui::qt(server->url()));
    type("Token", ui::qt(token));
    buttonIn(*window, "Keep the token")->setChecked(false);  // the keychain is the developer's own
    ASSERT_TRUE(clickButton(*window, "Sign in"));
  }

  void openWorstAs(const std::string& name, Role role) {
    signIn(server->tokenOf(name, role));
    ASSERT_TRUE(rowBecomes(0, 0, "test"));
    ASSERT_TRUE(clickButton(*window, "Open the pipeline"));
    ASSERT_TRUE(modeBecomes("STOPPED"));
  }

  bool rowBecomes(int row, int column, const QString& text) {
    const auto* model = controlIn<QTableView>(*window, "Pipelines")->model();
    return eventually([&] { return model->index(row, column).data().toString() == text; });
  }

  ui::ReviewPanel& panel() {
    for (auto* found : window->findChildren<ui::ReviewPanel*>()) {
      if (found->isVisible()) return *found;
    }
    throw Error("No review is open.");
  }
  void giveReason() { controlIn<QPlainTextEdit>(*window, "Reason")->setPlainText("checked"); }

  std::optional<TestServer> server;
};

TEST_F(OnCall, AWrongTokenIsRefusedInPlace) {
  signIn("tmk_wrong");
  EXPECT_TRUE(shows("does not know this token"));
}

TEST_F(OnCall, PipelinesComeWorstFirstAndAreWatchedWhileOneIsOpen) {
  openWorstAs("bo", Role::Approver);
  std::deque<QSignalSpy> spies;
  for (const auto* notifier : window->findChildren<ui::DesktopNotifier*>())
    spies.emplace_back(notifier, &ui::DesktopNotifier::raised);
  LocalClient(scratch.path("calm.db"))
      .decide(
          {.action = Action::PipelineChange, .settings = {"lateness.cutoff=9h"}, .why = "more"});
  EXPECT_TRUE(eventually([&] {
    return std::ranges::any_of(spies, [](const QSignalSpy& spy) {
      return !spy.empty() && spy.front().front() == "calm: A decision waits for a second person";
    });
  }));
  ASSERT_TRUE(clickButton(*window, "Pipelines"));
  EXPECT_TRUE(shows("2 of 2 pipelines need a look."));
  QSettings settings;
  for (const QString& key : settings.allKeys())
    EXPECT_FALSE(settings.value(key).toString().contains("tmk_")) << key.toStdString();
}

TEST_F(OnCall, ALostLinkShowsNothingAsCurrentAndRecovers) {
  openWorstAs("op", Role::Operator);
  server->stop();
  EXPECT_TRUE(modeBecomes("LINK LOST"));
  EXPECT_TRUE(shows("This pipeline cannot be reached."));
  ASSERT_TRUE(clickButton(*window, "Pipelines"));
  EXPECT_TRUE(shows("The link to the server is down"));
  EXPECT_TRUE(rowBecomes(0, 1, "Unknown"));
  server->start();
  EXPECT_TRUE(shows("1 of 2 pipelines needs a look."));
  ASSERT_TRUE(rowBecomes(0, 0, "test"));
  ASSERT_TRUE(clickButton(*window, "Open the pipeline"));
  EXPECT_TRUE(modeBecomes("STOPPED"));
}

TEST_F(OnCall, AButtonThatTheRoleMayNotUseSaysWhy) {
  openWorstAs("vi", Role::Viewer);
  ASSERT_TRUE(clickButton(*window, "Approvals"));
  ASSERT_TRUE(eventually([&] { return buttonIn(*window, "Approve 1 proposal") != nullptr; }));
  const QAbstractButton* approve = buttonIn(*window, "Approve 1 proposal");
  EXPECT_FALSE(approve->isEnabled());
  EXPECT_TRUE(approve->toolTip().contains("vi is a viewer"));
}

TEST_F(OnCall, AnOperatorMayPreviewPastTheCutoffAndNoMore) {
  openWorstAs("op", Role::Operator);
  ASSERT_TRUE(clickButton(*window, "Approvals"));
  ASSERT_TRUE(clickButton(*window, "Approve 1 proposal"));
  giveReason();
  ASSERT_TRUE(shows("only an approver may change a result past the cutoff"));
  EXPECT_FALSE(buttonIn(panel(), "Ask a second person")->isEnabled());
}

TEST_F(OnCall, OneApproverAsksAndAnotherSeesThePreviewAndApproves) {
  openWorstAs("ana", Role::Approver);
  ASSERT_TRUE(clickButton(*window, "Approvals"));
  ASSERT_TRUE(clickButton(*window, "Approve 1 proposal"));
  giveReason();
  ASSERT_TRUE(clickButton(panel(), "Ask a second person"));
  EXPECT_TRUE(shows("Another approver must answer it"));

  window->open({.server = server->url() + "/test", .credentials = {server->tokenOf("bo")}});
  ASSERT_TRUE(
      eventually([&] { return window->session() && window->session()->info().user.name == "bo"; }));
  ASSERT_TRUE(clickButton(*window, "Approvals"));
  ASSERT_TRUE(clickButton(*window, "Review the request"));
  EXPECT_TRUE(shows("to be applied, worth 20.00"));
  giveReason();
  ASSERT_TRUE(clickButton(panel(), "Approve request 1"));
  EXPECT_TRUE(shows("by ana, approved by bo"));
}

}  // namespace
}  // namespace tidemark::test
