#pragma once

#include <QMainWindow>
#include <QPushButton>
#include <QStackedWidget>
#include <memory>

#include "ui/shell/workspace.h"

namespace tidemark::ui {

// What to open, as on the command line.
struct OpenRequest {
  std::filesystem::path file;    // a recording, a pipeline file or a store
  std::filesystem::path config;  // the pipeline file for a recording
  std::filesystem::path store;   // to replay into; empty: a scratch store
  std::vector<std::string> overrides;
  std::optional<double> speed;  // RunControl's. None: flat out, or gently for the example
};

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
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  // In main_window_menus.cpp.
  void addFileMenu();
  void addViewMenu();
  void addReplayMenu();
  void addHelpMenu();
  void enableActions();
  void askToOpen();
  void askToSaveStore();

  void startReplay(const OpenRequest& request);
  void followReplay(const Replay& replay, const QString& name);
  void showStore(OpenStore store, std::unique_ptr<Replay> replay);
  void closeStore();
  void stopOpening();
  void tell(Tone tone, const QString& headline, const QString& detail = {});

  std::filesystem::path example_;
  QStackedWidget* views_ = new QStackedWidget;
  QWidget* messageArea_ = new QWidget;
  Banner* message_ = new Banner;
  QPushButton* dismiss_;
  QAction* openFile_ = nullptr;
  QAction* playExample_ = nullptr;
  QAction* save_ = nullptr;
  QAction* pause_ = nullptr;
  QList<QAction*> needStore_;

  Query opening_;
  Query saving_;
  std::unique_ptr<Replay> starting_;  // until it has a store to show
  // Each refers to those before it.
  std::unique_ptr<Replay> replay_;
  std::unique_ptr<Session> session_;
  std::unique_ptr<Workspace> workspace_;
};

}  // namespace tidemark::ui
