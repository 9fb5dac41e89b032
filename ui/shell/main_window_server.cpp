// The window's way to a server, and between its pipelines.

#include "ui/pipelines/keychain.h"
#include "ui/setup/recent_items.h"
#include "ui/shell/main_window.h"

namespace tidemark::ui {

void MainWindow::showSignIn(const OpenRequest& request) {
  stopOpening();
  auto* view = new SignInView(qt(request.server), request.credentials);
  connect(view, &WizardFrame::backWanted, this, &MainWindow::leaveWizard);
  connect(view, &SignInView::signedIn, this, [this](const SignedIn& user) {
    if (!session_ || !session_->isRemote()) return showServer(user);
    guard_->ask("Sign in", [this, user] { showServer(user); });
  });
  showView(view);
  if (signIn_) signIn_->deleteLater();
  signIn_ = view;
}

void MainWindow::showServer(const SignedIn& user) {
  leaveServer();
  if (signIn_) signIn_->deleteLater();  // with the token in it
  const QString url = qt(user.link->url());
  rememberServer(user.link->url(), user.status.user);
  if (!user.tokenToKeep.isEmpty()) {
    keepToken(url, user.tokenToKeep, this, [this](const QString& why) {
      tell(Tone::Warning,
           "The keychain did not take the token, so you will be asked for it next time.", why);
    });
  }
  pipelines_ = new PipelinesPage(user.link, user.status);
  connect(pipelines_, &PipelinesPage::changed, this, &MainWindow::followPipelines);
  connect(pipelines_, &PipelinesPage::openWanted, this, &MainWindow::openPipeline);
  connect(pipelines_, &PipelinesPage::signOutWanted, this, [this, url] {
    const auto signOut = [this, url] {
      forgetToken(url);
      leaveServer();
      leaveWizard();
    };
    session_ && session_->isRemote() ? guard_->ask("Sign out", signOut) : signOut();
  });
  showView(pipelines_);
  if (!user.pipeline.empty()) openPipeline(user.pipeline);
}

void MainWindow::openPipeline(const std::string& name) {
  const bool isOpen = workspace_ && opened_.link == pipelines_->link() && opened_.pipeline == name;
  isOpen ? leaveWizard() : open({.link = pipelines_->link(), .pipeline = name});
}

void MainWindow::followPipelines() {
  if (!workspace_ || !pipelines_) return;
  const auto [troubled, worst] = pipelines_->trouble();
  workspace_->sidebar()->showPipelines(troubled, worst);
}

void MainWindow::leaveServer() {
  if (pipelines_) pipelines_->deleteLater();
  pipelines_.clear();
  if (!session_ || !session_->isRemote()) return;
  closeStore();
  opened_ = {};
}

}  // namespace tidemark::ui
