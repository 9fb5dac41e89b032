#include "ui/shell/main_window.h"

#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QtEvents>

#include "ui/kit/controls.h"
#include "ui/kit/logo.h"
#include "ui/setup/connect_view.h"
#include "ui/setup/setup_view.h"

namespace tidemark::ui {
namespace {

QString droppedFile(const QDropEvent& event) {
  const QList<QUrl> urls = event.mimeData()->urls();
  return urls.size() == 1 ? urls.front().toLocalFile() : QString();
}

}  // namespace

MainWindow::MainWindow(std::filesystem::path example)
    : example_(std::move(example)), retry_(secondaryButton({})), dismiss_(secondaryButton({})) {
  Theme::instance().dress(*this);
  setWindowIcon(Logo::icon());
  setAcceptDrops(true);
  addFileMenu();
  addViewMenu();
  addPipelineMenu();
  addReplayMenu();
  addHelpMenu();
  start_ = new StartView(startActions_);
  connect(start_, &StartView::openWanted, this, &MainWindow::open);

  for (QPushButton* button : {retry_, dismiss_}) {
    button->setProperty("compact", true);
    message_->buttons()->addWidget(button);
  }
  connect(dismiss_, &QPushButton::clicked, this, &MainWindow::stopOpening);
  auto* margins = new QVBoxLayout(messageArea_);
  margins->setContentsMargins(kGap, kGap, kGap, kGap);
  margins->addWidget(message_);

  setCentralWidget(new QWidget);
  auto* layout = new QVBoxLayout(centralWidget());
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(messageArea_);
  layout->addWidget(views_, 1);
  messageArea_->hide();
  showView(start_);
  if (!restoreGeometry(QSettings().value("geometry").toByteArray())) {
    constexpr QSize kRoomForFrame(32, 64);
    resize(QSize(1440, 900).boundedTo(screen()->availableSize() - kRoomForFrame));
  }
}

void MainWindow::open(const OpenRequest& request) {
  request.server.empty() ? prepare(request, "Open") : showSignIn(request);
}

void MainWindow::prepare(const OpenRequest& request, const QString& leaving) {
  stopOpening();
  const QString name = request.name();
  opening_.run(
      [request] { return openingFor(request); },
      [this, request, leaving](Opening opening) {
        // Setting a recording up leaves what is open as it is.
        if (!guard_ || guard_->isFree() || leaving.isEmpty() ||
            std::holds_alternative<Setup>(opening))
          return showOpening(request, std::move(opening));
        messageArea_->hide();
        guard_->ask(leaving, [this, request, opening] { showOpening(request, opening); });
      },
      [this, name](const QString& why) { tell(Tone::Bad, "Cannot open " + name + '.', why); });
  tell(Tone::Accent, "Opening " + name + "…");
}

void MainWindow::showOpening(const OpenRequest& request, Opening opening) {
  if (auto* store = std::get_if<OpenStore>(&opening)) {
    showStore(request, std::move(*store), nullptr, std::nullopt);
  } else if (auto* setup = std::get_if<Setup>(&opening)) {
    showSetup(*setup, request);
  } else if (auto* demo = std::get_if<Demo>(&opening)) {
    startReplay(request, demo->plan, *demo);
  } else {
    startReplay(request, std::get<ReplayPlan>(opening), std::nullopt);
  }
}

void MainWindow::showConnect() {
  stopOpening();
  if (!connect_) {
    auto* view = new ConnectView;
    connect(view, &ConnectView::sampled, this,
            [this](const Setup& setup) { showSetup(setup, {}); });
    connect(view, &WizardFrame::backWanted, this, &MainWindow::leaveWizard);
    connect_ = view;
  }
  showView(connect_);
}

void MainWindow::showSetup(const Setup& setup, const OpenRequest& request) {
  auto* view = new SetupView(setup, request);
  connect(view, &SetupView::openWanted, this, &MainWindow::open);
  connect(view, &SetupView::saveWanted, this, &MainWindow::askToSavePipeline);
  connect(view, &WizardFrame::backWanted, this,
          setup.isTopic() ? &MainWindow::showConnect : &MainWindow::leaveWizard);
  messageArea_->hide();
  showView(view);
  if (setup_) setup_->deleteLater();
  setup_ = view;
}

void MainWindow::leaveWizard() {
  stopOpening();
  if (workspace_) return showView(workspace_.get());
  pipelines_ ? showView(pipelines_) : showView(start_);
}

void MainWindow::startReplay(const OpenRequest& request, ReplayPlan plan,
                             std::optional<Demo> demo) {
  starting_ = std::make_unique<Replay>(std::move(plan));
  const Replay* replay = starting_.get();
  connect(replay, &Replay::opened, this,
          [this, replay, request, demo = std::move(demo)](const OpenStore& store) {
            if (replay == replay_.get()) return session_->replaceStore(store);
            showStore(request, store, std::move(starting_), demo);
          });
  connect(replay, &Replay::noticed, this,
          [this](const QString& notice) { tell(Tone::Warning, notice); });
  connect(replay, &Replay::changed, this,
          [this, replay, request] { followReplay(*replay, request); });
}

// Two failures are a question to the operator, which an option of `run` answers.
void MainWindow::offerRetry(const Replay& replay, OpenRequest request) {
  const bool isSinkTaken = replay.failedWith(ErrorCode::SinkTaken);
  (isSinkTaken ? request.takeOverSink : request.acceptNewTopic) = true;
  retry_->setText(isSinkTaken ? "Take over the sink" : "Read the new topic from its beginning");
  retry_->setVisible(isSinkTaken || replay.failedWith(ErrorCode::TopicReplaced));
  disconnect(retry_, &QPushButton::clicked, this, nullptr);
  connect(retry_, &QPushButton::clicked, this, [this, request] { open(request); });
}

void MainWindow::followReplay(const Replay& replay, const OpenRequest& request) {
  const QString name = request.name();
  const bool shown = &replay == replay_.get();
  if (replay.state() == Replay::State::Failed) {
    tell(Tone::Bad, shown ? "Reading " + name + " failed." : "Cannot open " + name + '.',
         replay.error());
    offerRetry(replay, request);
  } else if (!shown) {
    const RunProgress& progress = replay.progress();
    tell(Tone::Accent, "Opening " + name + "…",
         qt(progress.done ? fmt::format("{}, {:.0f}%", progress.stage, *progress.done * 100)
                          : progress.stage));
  }
  if (!shown) return;
  // A session that has seen nothing for a while looks only once a second.
  const bool behind = session_->status().health.activity.fates.read() < replay.progress().records;
  if (!replay.running() || (behind && replay.state() == Replay::State::Paused)) session_->poll();
  enableActions();
}

void MainWindow::showStore(const OpenRequest& request, OpenStore store,
                           std::unique_ptr<Replay> replay, std::optional<Demo> demo) {
  const TimeZone zone = session_ ? session_->zone() : TimeZone();
  rememberOpened(request, store, replay == nullptr);
  closeStore();
  for (QWidget* step : {setup_.data(), connect_.data()}) delete step;  // with any password in it
  opened_ = request;
  demo_ = std::move(demo);
  replay_ = std::move(replay);
  session_ = std::make_unique<Session>(std::move(store));
  session_->setZone(zone);
  workspace_ =
      std::make_unique<Workspace>(*session_, replay_.get(), demo_ ? &*demo_ : nullptr, demos_);
  connect(session_.get(), &Session::storeReplaced, this, [this] { guard_->noteSaved(0); });
  connect(workspace_.get(), &Workspace::replayWanted, this, &MainWindow::replayWith);
  connect(workspace_.get(), &Workspace::saveWanted, this, &MainWindow::saveOpenPipeline);
  connect(session_.get(), &Session::statusChanged, this, &MainWindow::enableActions);
  connect(workspace_->sidebar(), &Sidebar::pipelinesWanted, showPipelines_, &QAction::trigger);
  followPipelines();
  guard_ = std::make_unique<LeaveGuard>(*this, *session_, replay_.get(), demo_.has_value());
  workspace_->setWindowTitle(userText(request.link ? request.pipeline : session_->pipeline().name));
  showView(workspace_.get());
  messageArea_->hide();
  // To make and to show the largest page in one go stalls the window noticeably.
  QTimer::singleShot(std::chrono::milliseconds(200), workspace_.get(),
                     [this] { workspace_->prepare(PageId::Windows); });
}

void MainWindow::replayWith(const std::vector<std::string>& overrides) {
  OpenRequest request = opened_;
  request.overrides.insert(request.overrides.end(), overrides.begin(), overrides.end());
  request.speed = replay_->speed();
  request.startAt = replay_->running() ? replay_->position() : kDistantFuture;
  request.paused = replay_->state() == Replay::State::Paused;
  prepare(request, "Replay");
}

void MainWindow::showView(QWidget* view) {
  if (views_->indexOf(view) < 0) views_->addWidget(view);
  views_->setCurrentWidget(view);
  setWindowTitle(view->windowTitle());
  view->setFocus();
  enableActions();
}

void MainWindow::closeStore() {
  guard_.reset();
  workspace_.reset();
  session_.reset();
  replay_.reset();
  demo_.reset();
  pipelines_ ? showView(pipelines_) : showView(start_);
}

void MainWindow::stopOpening() {
  opening_.cancel();
  starting_.reset();
  messageArea_->hide();
}

void MainWindow::saveStore(const QString& path) {
  tell(Tone::Accent, "Saving the store…");
  saving_.refresh(
      [client = session_->client(), path] {
        client->backUp(path.toStdString());
        return path;
      },
      [this, client = session_->client(),
       lastAudit = session_->status().lastAudit](const QString& saved) {
        if (session_ && session_->client() == client) guard_->noteSaved(lastAudit);
        tell(Tone::Good, "Saved the store as " + saved + '.');
      },
      [this](const QString& why) { tell(Tone::Bad, "The store was not saved.", why); });
}

void MainWindow::tell(Tone tone, const QString& headline, const QString& detail) {
  const bool opening = opening_.busy() || (starting_ && starting_->running());
  dismiss_->setText(opening ? "Cancel" : "Dismiss");
  retry_->hide();
  message_->showMessage(tone, headline, detail);
  messageArea_->show();
}

Transport* MainWindow::transport() const {
  const bool inSight = workspace_ && views_->currentWidget() == workspace_.get();
  return inSight ? workspace_->transport() : nullptr;
}

void MainWindow::closeEvent(QCloseEvent* event) {
  if (guard_ && !guard_->isFree() && !mayQuit_) {
    event->ignore();
    return guard_->ask("Quit", [this] {
      mayQuit_ = true;
      close();
    });
  }
  QSettings().setValue("geometry", saveGeometry());
  QMainWindow::closeEvent(event);
}

// Not a shortcut, which would take Space from the button or the table that has the focus.
void MainWindow::keyPressEvent(QKeyEvent* event) {
  if (event->key() != Qt::Key_Space || transport() == nullptr) {
    QMainWindow::keyPressEvent(event);
  } else if (!event->isAutoRepeat()) {
    transport()->playOrPause();
  }
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (!droppedFile(*event).isEmpty()) event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
  open({.file = droppedFile(*event).toStdString(), .setUp = true});
  event->acceptProposedAction();
}

}  // namespace tidemark::ui
