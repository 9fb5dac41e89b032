#include <QApplication>
#include <QMenuBar>
#include <QMessageBox>

#include "ui/kit/file_dialogs.h"
#include "ui/shell/main_window.h"
#include "ui/shell/saved_theme.h"

namespace tidemark::ui {
namespace {

constexpr double kExampleSpeed = 600;  // its three hours in 18 seconds

constexpr const char* kChartHelp =
    "Point at a chart to read every chart at that time. Drag to zoom in, and double-click to zoom "
    "out.\n\nWith the keyboard, Tab to a chart. The arrows move the cursor (further with Shift), "
    "+ zooms in around it, and - zooms out.";

constexpr const char* kOpenFilter =
    "Recordings, pipelines and stores (*.jsonl *.ndjson *.json *.csv *.tsv *.txt *.log *.gz *.zst "
    "*.toml *.db);;All files (*)";

void showNote(QWidget* parent, const QString& title, const QString& text) {
  auto* box = new QMessageBox(QMessageBox::NoIcon, title, text, QMessageBox::Close, parent);
  box->setAttribute(Qt::WA_DeleteOnClose);
  box->open();
}

}  // namespace

void MainWindow::addFileMenu() {
  QMenu* menu = menuBar()->addMenu("&File");
  startActions_.openRecording = menu->addAction("&Open…", QKeySequence::Open, this, [this] {
    askToOpen("Open a recording, a pipeline file or a store", kOpenFilter);
  });
  startActions_.connect = menu->addAction("Connect to &Kafka…", QKeySequence("Ctrl+Shift+K"), this,
                                          &MainWindow::showConnect);
  startActions_.attach =
      menu->addAction("&Attach to a store…", QKeySequence("Ctrl+Shift+O"), this,
                      [this] { askToOpen("Attach to a store", "Stores (*.db);;All files (*)"); });
  startActions_.signIn = menu->addAction("Connect to a ser&ver…", QKeySequence("Ctrl+Shift+L"),
                                         this, [this] { showSignIn({}); });
  QMenu* recent = menu->addMenu("Open &recent");
  connect(menu, &QMenu::aboutToShow, recent, [this, recent] {
    recent->clear();
    for (const RecentItem& item : recentItems()) {
      recent->addAction(QString(item.request.name() + '\t' + item.place).replace('&', "&&"), this,
                        [this, item] { open(item.request); });
    }
    recent->setEnabled(!recent->isEmpty());
  });
  menu->addSeparator();
  demos_ = menu->addMenu("&Demo");
  for (std::size_t index = 0; index < kNames<Scenario>.size(); ++index) {
    const auto scenario = static_cast<Scenario>(index);
    demos_->addAction(qt(outlineOf(scenario).title), this,
                      [this, scenario] { open({.demo = scenario}); });
    if (scenario == Scenario::Story) demos_->addSeparator();
  }
  startActions_.playExample = menu->addAction(
      "Play the &example", this, [this] { open({.file = example_, .speed = kExampleSpeed}); });
  startActions_.playExample->setEnabled(!example_.empty());
  menu->addSeparator();
  saveStore_ =
      menu->addAction("&Save store as…", QKeySequence::Save, this, &MainWindow::askToSaveStore);
  needStore_ += menu->addAction("&Close", QKeySequence("Ctrl+W"), this,
                                [this] { guard_->ask("Close", [this] { closeStore(); }); });
  menu->addSeparator();
  menu->addAction("&Quit", QKeySequence("Ctrl+Q"), this, &QWidget::close);
}

void MainWindow::addViewMenu() {
  QMenu* menu = menuBar()->addMenu("&View");
  showPipelines_ =
      menu->addAction("&Pipelines", QKeySequence("Ctrl+L"), this, [this] { showView(pipelines_); });
  showDemo_ = menu->addAction(kDemoLink.name, QKeySequence("Ctrl+D"), this,
                              [this] { workspace_->navigate(PageId::Demo); });
  for (int number = 1; const PageLink& link : kPageLinks) {
    needStore_ += menu->addAction(link.name, QKeySequence(QString("Ctrl+%1").arg(number++)), this,
                                  [this, link] { workspace_->navigate(link.page); });
  }
  needStore_ += menu->addAction("&Trace an event id", QKeySequence("Ctrl+K"), this,
                                [this] { workspace_->focusTrace(); });
  menu->addSeparator();
  needStore_ += menu->addAction("&Zoom out", QKeySequence("Ctrl+-"), this,
                                [this] { session_->zoomOut(workspace_->timeAxis()); });
  needStore_ += menu->addAction("&All time", QKeySequence("Ctrl+0"), this, [this] {
    session_->setRange(workspace_->timeAxis(), TimeRange{});
  });
  menu->addSeparator();
  QAction* dark = menu->addAction("&Dark theme", QKeySequence("Ctrl+Shift+D"), this, [](bool on) {
    chooseTheme(on ? Theme::Mode::Dark : Theme::Mode::Light);
  });
  dark->setCheckable(true);
  dark->setChecked(Theme::instance().mode() == Theme::Mode::Dark);
  menu->addAction("&Full screen", QKeySequence("F11"), this,
                  [this] { setWindowState(windowState() ^ Qt::WindowFullScreen); });
}

void MainWindow::addPipelineMenu() {
  QMenu* menu = menuBar()->addMenu("&Pipeline");
  needStore_ += menu->addAction("&Settings", QKeySequence("Ctrl+,"), this,
                                [this] { workspace_->navigate(PageId::Settings); });
  needStore_ += menu->addAction("Save pipeline &file…", QKeySequence("Ctrl+Shift+S"), this,
                                [this] { saveOpenPipeline(session_->pipeline()); });
  menu->addSeparator();
  startEngine_ = menu->addAction("&Run the engine here", this, [this] {
    open({.store = *session_->info().file, .runsStore = true});
  });
  stopEngine_ = menu->addAction("S&top the engine", this,
                                [this] { prepare({.store = *session_->info().file}, {}); });
}

void MainWindow::addReplayMenu() {
  QMenu* menu = menuBar()->addMenu("&Replay");
  const auto add = [&](const char* text, const char* keys, auto act) {
    needTransport_ += menu->addAction(text, QKeySequence(keys), this, act);
  };
  add("&Play or pause", "Ctrl+P", [this] { transport()->playOrPause(); });
  add("Step &ahead", "Alt+Right", [this] { transport()->step(1); });
  add("Step &back", "Alt+Left", [this] { transport()->step(-1); });
  add("Back to the &start", "Alt+Home", [this] { transport()->restart(); });
  add("&Go to a time", "Ctrl+G", [this] { transport()->focusGoTo(); });
}

void MainWindow::addHelpMenu() {
  QMenu* menu = menuBar()->addMenu("&Help");
  menu->addAction("Reading the &charts", QKeySequence::HelpContents, this,
                  [this] { showNote(this, "Reading the charts", kChartHelp); });
  menu->addAction("&About Tidemark", this, [this] {
    showNote(this, "About Tidemark",
             QString("Tidemark %1\nAn operations console with an embedded event-time engine.\n\n"
                     "It uses Qt %2 and Qt Charts.")
                 .arg(QApplication::applicationVersion(), qVersion()));
  });
}

void MainWindow::enableActions() {
  const bool inSight = workspace_ && views_->currentWidget() == workspace_.get();
  for (QAction* action : needStore_) action->setEnabled(inSight);
  for (QAction* action : needTransport_) action->setEnabled(transport() != nullptr);
  showPipelines_->setVisible(!pipelines_.isNull());
  saveStore_->setEnabled(inSight && !session_->isRemote());
  showDemo_->setVisible(inSight && demo_);
  const bool kept = inSight && session_->info().file && !(replay_ && replay_->usesScratchStore());
  stopEngine_->setEnabled(kept && replay_ && replay_->running());
  startEngine_->setEnabled(kept && session_->readOnlyBecause().isEmpty() &&
                           session_->status().engine == EngineState::Stopped &&
                           !session_->pipeline().source.topic.empty());
}

void MainWindow::askToOpen(const QString& title, const QString& filter) {
  askForFileToOpen(this, title, filter, [this](const QString& path) {
    open({.file = path.toStdString(), .setUp = true});
  });
}

// The dialog is the workspace's, so that it goes with the store that it would save.
void MainWindow::askToSaveStore() {
  askForFileToSave(workspace_.get(), "Save a copy of the store", "Stores (*.db)",
                   userText(session_->pipeline().name), "db",
                   [this](const QString& path) { saveStore(path); });
}

void MainWindow::saveOpenPipeline(Pipeline pipeline) {
  std::error_code unknown;
  if (replay_ && is_regular_file(opened_.recording(), unknown) && pipeline.source.topic.empty()) {
    pipeline.source.file = absolute(opened_.recording(), unknown).lexically_normal().string();
  }
  askToSavePipeline({std::move(pipeline)});
}

void MainWindow::askToSavePipeline(const Guess& pipeline) {
  const auto save = [this, pipeline](const QString& path) {
    saving_.refresh(
        [pipeline, path] { return savePipelineFile(path, pipeline); },
        [this](const QString& saved) { tell(Tone::Good, "Saved the pipeline as " + saved + '.'); },
        [this](const QString& why) { tell(Tone::Bad, "The pipeline was not saved.", why); });
  };
  askForFileToSave(this, "Save the pipeline", "Pipelines (*.toml)",
                   userText(pipeline.pipeline.name), "toml", save);
}

}  // namespace tidemark::ui
