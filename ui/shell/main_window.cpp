#include "ui/shell/main_window.h"

#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QtEvents>

#include "engine/model/error.h"
#include "ui/shell/logo.h"
#include "ui/shell/start_view.h"
#include "ui/widgets/controls.h"

namespace tidemark::ui {
namespace {

constexpr double kExampleSpeed = 600;  // its three hours in 18 seconds

bool isPipelineFile(const std::filesystem::path& file) {
  return file.extension() == ".toml";
}

// None if it is something to replay. Blocks.
std::optional<OpenStore> attachTo(const OpenRequest& request) {
  if (request.file.empty()) {
    return request.config.empty() ? std::optional(OpenStore::at(request.store)) : std::nullopt;
  }
  if (!Client::isStore(request.file)) return std::nullopt;
  if (!request.overrides.empty() || !request.config.empty() || !request.store.empty()) {
    throw UsageError(
        "{} is a store, and has its own pipeline. Leave out --set, --config and --store.",
        request.file.string());
  }
  return OpenStore::at(request.file);
}

QString nameOfRequest(const OpenRequest& request) {
  const std::filesystem::path& other = request.config.empty() ? request.store : request.config;
  return userText((request.file.empty() ? other : request.file).filename().string());
}

QString droppedFile(const QDropEvent& event) {
  const QList<QUrl> urls = event.mimeData()->urls();
  return urls.size() == 1 ? urls.front().toLocalFile() : QString();
}

}  // namespace

MainWindow::MainWindow(std::filesystem::path example)
    : example_(std::move(example)), dismiss_(secondaryButton({})) {
  setWindowIcon(Logo::icon());
  setAcceptDrops(true);
  addFileMenu();
  addViewMenu();
  addReplayMenu();
  addHelpMenu();
  views_->addWidget(new StartView(openFile_, playExample_));

  message_->setObjectName("message");
  dismiss_->setProperty("compact", true);
  message_->buttons()->addWidget(dismiss_);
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
  enableActions();
  if (!restoreGeometry(QSettings().value("geometry").toByteArray())) {
    resize(QSize(1440, 900).boundedTo(screen()->availableSize()));
  }
}

void MainWindow::open(const OpenRequest& request) {
  stopOpening();
  const QString name = nameOfRequest(request);
  opening_.run(
      [request] { return attachTo(request); },
      [this, request](std::optional<OpenStore> store) {
        store ? showStore(std::move(*store), nullptr) : startReplay(request);
      },
      [this, name](const QString& why) { tell(Tone::Bad, "Cannot open " + name + '.', why); });
  tell(Tone::Accent, "Opening " + name + "…");
}

void MainWindow::startReplay(const OpenRequest& request) {
  RunOptions options{
      .store = request.store, .config = request.config, .overrides = request.overrides};
  if (isPipelineFile(request.file)) {
    options.config = request.file;
  } else {
    options.input = request.file.string();
  }
  std::error_code absent;
  const bool isExample = std::filesystem::equivalent(request.file, example_, absent);
  starting_ =
      std::make_unique<Replay>(options, request.speed.value_or(isExample ? kExampleSpeed : 0));

  const Replay* replay = starting_.get();
  connect(replay, &Replay::opened, this,
          [this](const OpenStore& store) { showStore(store, std::move(starting_)); });
  connect(replay, &Replay::noticed, this,
          [this](const QString& notice) { tell(Tone::Warning, notice); });
  connect(replay, &Replay::changed, this,
          [this, replay, name = nameOfRequest(request)] { followReplay(*replay, name); });
}

void MainWindow::followReplay(const Replay& replay, const QString& name) {
  const bool shown = &replay == replay_.get();
  if (replay.state() == Replay::State::Failed) {
    tell(Tone::Bad, shown ? "The replay of " + name + " failed." : "Cannot open " + name + '.',
         replay.error());
  } else if (!shown) {
    const RunProgress& progress = replay.progress();
    tell(Tone::Accent, "Opening " + name + "…",
         qt(progress.done ? fmt::format("{}, {:.0f}%", progress.stage, *progress.done * 100)
                          : progress.stage));
  }
  if (shown && !replay.running()) session_->poll();
  enableActions();
}

void MainWindow::showStore(OpenStore store, std::unique_ptr<Replay> replay) {
  closeStore();
  replay_ = std::move(replay);
  session_ = std::make_unique<Session>(std::move(store));
  workspace_ = std::make_unique<Workspace>(*session_, replay_.get());
  views_->setCurrentIndex(views_->addWidget(workspace_.get()));
  workspace_->setFocus();
  setWindowTitle(userText(session_->pipeline().name));
  messageArea_->hide();
  enableActions();
}

void MainWindow::closeStore() {
  workspace_.reset();
  session_.reset();
  replay_.reset();
  setWindowTitle({});
  enableActions();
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
        client->saveCopy(path.toStdString());
        return path;
      },
      [this](const QString& saved) { tell(Tone::Good, "Saved the store as " + saved + '.'); },
      [this](const QString& why) { tell(Tone::Bad, "The store was not saved.", why); });
}

void MainWindow::tell(Tone tone, const QString& headline, const QString& detail) {
  const bool opening = opening_.busy() || (starting_ && starting_->running());
  dismiss_->setText(opening ? "Cancel" : "Dismiss");
  message_->showMessage(tone, headline, detail);
  messageArea_->show();
}

void MainWindow::closeEvent(QCloseEvent* event) {
  QSettings().setValue("geometry", saveGeometry());
  QMainWindow::closeEvent(event);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (!droppedFile(*event).isEmpty()) event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
  open({.file = droppedFile(*event).toStdString()});
  event->acceptProposedAction();
}

}  // namespace tidemark::ui
