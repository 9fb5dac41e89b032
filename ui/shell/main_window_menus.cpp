#include <QApplication>
#include <QFileDialog>
#include <QMenuBar>
#include <QMessageBox>

#include "ui/shell/main_window.h"
#include "ui/shell/saved_theme.h"

namespace tidemark::ui {
namespace {

constexpr const char* kChartHelp =
    "Point at a chart to read every chart at that time. Drag to zoom in, and double-click to zoom "
    "out.\n\nWith the keyboard, Tab to a chart. The arrows move the cursor (further with Shift), "
    "+ zooms in around it, and - zooms out.";

void showNote(QWidget* parent, const QString& title, const QString& text) {
  auto* box = new QMessageBox(QMessageBox::NoIcon, title, text, QMessageBox::Close, parent);
  box->setAttribute(Qt::WA_DeleteOnClose);
  box->open();
}

QFileDialog* fileDialog(QWidget* parent, const QString& title, const QString& filter) {
  auto* dialog = new QFileDialog(parent, title, {}, filter);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  return dialog;
}

}  // namespace

void MainWindow::addFileMenu() {
  QMenu* menu = menuBar()->addMenu("&File");
  openFile_ = menu->addAction("&Open…", QKeySequence::Open, this, &MainWindow::askToOpen);
  playExample_ = menu->addAction("Play the &example", this, [this] { open({.file = example_}); });
  playExample_->setEnabled(!example_.empty());
  menu->addSeparator();
  save_ = menu->addAction("&Save store as…", QKeySequence::Save, this, &MainWindow::askToSaveStore);
  needStore_ += menu->addAction("&Close", QKeySequence("Ctrl+W"), this, &MainWindow::closeStore);
  menu->addSeparator();
  menu->addAction("&Quit", QKeySequence("Ctrl+Q"), this, &QWidget::close);
}

void MainWindow::addViewMenu() {
  QMenu* menu = menuBar()->addMenu("&View");
  for (int number = 1; const PageLink& link : kPageLinks) {
    needStore_ += menu->addAction(link.name, QKeySequence(QString("Ctrl+%1").arg(number++)), this,
                                  [this, link] { workspace_->navigate(link.page); });
  }
  needStore_ += menu->addAction("&Trace an event id", QKeySequence("Ctrl+K"), this,
                                [this] { workspace_->focusTrace(); });
  menu->addSeparator();
  needStore_ +=
      menu->addAction("&Zoom out", QKeySequence("Ctrl+-"), this, [this] { session_->zoomOut(); });
  needStore_ += menu->addAction("&All time", QKeySequence("Ctrl+0"), this,
                                [this] { session_->setRange(TimeRange{}); });
  menu->addSeparator();
  QAction* dark = menu->addAction("&Dark theme", QKeySequence("Ctrl+Shift+D"), this, [](bool on) {
    chooseTheme(on ? Theme::Mode::Dark : Theme::Mode::Light);
  });
  dark->setCheckable(true);
  dark->setChecked(Theme::instance().mode() == Theme::Mode::Dark);
}

void MainWindow::addReplayMenu() {
  pause_ = menuBar()->addMenu("&Replay")->addAction(
      "&Paused", QKeySequence("Ctrl+P"), this, [this](bool paused) { replay_->setPaused(paused); });
  pause_->setCheckable(true);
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
  const bool replaying = replay_ && replay_->running();
  for (QAction* action : needStore_) action->setEnabled(workspace_ != nullptr);
  save_->setEnabled(workspace_ && !replaying);
  pause_->setEnabled(replaying);
  pause_->setChecked(replaying && replay_->state() == Replay::State::Paused);
}

void MainWindow::askToOpen() {
  QFileDialog* dialog = fileDialog(this, "Open a recording, a pipeline file or a store",
                                   "Recordings, pipelines and stores (*.jsonl *.ndjson *.json "
                                   "*.csv *.gz *.toml *.db);;All files (*)");
  dialog->setFileMode(QFileDialog::ExistingFile);
  connect(dialog, &QFileDialog::fileSelected, this,
          [this](const QString& path) { open({.file = path.toStdString()}); });
  dialog->open();
}

void MainWindow::askToSaveStore() {
  QFileDialog* dialog = fileDialog(this, "Save a copy of the store", "Stores (*.db)");
  dialog->setAcceptMode(QFileDialog::AcceptSave);
  dialog->setDefaultSuffix("db");
  connect(dialog, &QFileDialog::fileSelected, workspace_.get(),
          [this](const QString& path) { saveStore(path); });
  dialog->open();
}

}  // namespace tidemark::ui
