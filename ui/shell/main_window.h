#pragma once

#include <QMainWindow>
#include <QPointer>
#include <QPushButton>
#include <QStackedWidget>
#include <memory>

#include "ui/pipelines/pipelines_page.h"
#include "ui/pipelines/sign_in_view.h"
#include "ui/setup/start_view.h"
#include "ui/shell/leave_guard.h"
#include "ui/shell/workspace.h"

namespace tidemark::ui {

// The console's window: its menus, and the start view or one open store. What is open stays until
// the next thing has opened, so a wrong file costs nothing.
class MainWindow : public QMainWindow {
  Q_OBJECT

 public:
  // `example` is the bundled pipeline file, or empty if there is none.
  explicit MainWindow(std::filesystem::path example = {});

  void open(const OpenRequest& request);
  // Writes a copy of the open store.
  void saveStore(const QString& path);

  // Each is null while nothing is open, and replay() also for a store that is only attached.
  [[nodiscard]] Workspace* workspace() const { return workspace_.get(); }
  [[nodiscard]] Session* session() const { return session_.get(); }
  [[nodiscard]] Replay* replay() const { return replay_.get(); }

 protected:
  void closeEvent(QCloseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  // In main_window_menus.cpp.
  void addFileMenu();
  void addViewMenu();
  void addPipelineMenu();
  void addReplayMenu();
  void addHelpMenu();
  void enableActions();
  // In main_window_server.cpp.
  void showSignIn(const OpenRequest& request);
  void showServer(const SignedIn& user);
  void openPipeline(const std::string& name);
  void followPipelines();
  void leaveServer();

  void askToOpen(const QString& title, const QString& filter);
  void askToSaveStore();
  void askToSavePipeline(const Guess& pipeline);
  void saveOpenPipeline(Pipeline pipeline);

  // `leaving` is the verb with which to ask about leaving what is open. Empty: do not ask.
  void prepare(const OpenRequest& request, const QString& leaving);
  void showOpening(const OpenRequest& request, Opening opening);
  void showConnect();
  void showSetup(const Setup& setup, const OpenRequest& request);
  void leaveWizard();
  void startReplay(const OpenRequest& request, ReplayPlan plan, std::optional<Demo> demo);
  void offerRetry(const Replay& replay, OpenRequest request);
  void followReplay(const Replay& replay, const OpenRequest& request);
  void showStore(const OpenRequest& request, OpenStore store, std::unique_ptr<Replay> replay,
                 std::optional<Demo> demo);
  void replayWith(const std::vector<std::string>& overrides);
  void showView(QWidget* view);
  void closeStore();
  void stopOpening();
  void tell(Tone tone, const QString& headline, const QString& detail = {});
  // Null unless a replay is in sight.
  [[nodiscard]] Transport* transport() const;

  std::filesystem::path example_;
  QStackedWidget* views_ = new QStackedWidget;
  StartView* start_ = nullptr;
  QPointer<QWidget> connect_;
  QPointer<QWidget> setup_;
  QPointer<QWidget> signIn_;
  QPointer<PipelinesPage> pipelines_;  // while the user is signed in
  QWidget* messageArea_ = new QWidget;
  Banner* message_ = new Banner;
  QPushButton* retry_;
  QPushButton* dismiss_;
  StartView::Actions startActions_{};
  QMenu* demos_ = nullptr;
  QAction* showDemo_ = nullptr;
  QAction* showPipelines_ = nullptr;
  QAction* saveStore_ = nullptr;
  QAction* startEngine_ = nullptr;
  QAction* stopEngine_ = nullptr;
  QList<QAction*> needStore_;
  QList<QAction*> needTransport_;

  Query opening_;
  Query saving_;
  std::unique_ptr<Replay> starting_;  // until it has a store to show
  OpenRequest opened_;
  bool mayQuit_ = false;
  // Each refers to those before it.
  std::optional<Demo> demo_;
  std::unique_ptr<Replay> replay_;
  std::unique_ptr<Session> session_;
  std::unique_ptr<Workspace> workspace_;
  std::unique_ptr<LeaveGuard> guard_;
};

}  // namespace tidemark::ui
