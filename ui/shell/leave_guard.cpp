#include "ui/shell/leave_guard.h"

#include <QMessageBox>
#include <QPushButton>

#include "engine/base/text.h"
#include "ui/core/cell.h"

namespace tidemark::ui {

LeaveGuard::~LeaveGuard() {
  if (question_) question_->deleteLater();
}

bool LeaveGuard::mayDropDecisions() const {
  return replay_ != nullptr && replay_->usesScratchStore() && !isDemo_ &&
         session_.status().lastAudit > savedUpTo_;
}

QStringList LeaveGuard::otherLosses() const {
  QStringList losses;
  if (replay_ != nullptr && replay_->running() &&
      (replay_->isLive() || !replay_->usesScratchStore())) {
    losses << "The engine runs in this window, so it stops. Nothing is read or published until it "
              "is started again.";
  }
  if (session_.isDeciding()) losses << "A decision has not been applied yet, and is withdrawn.";
  return losses;
}

bool LeaveGuard::isFree() const {
  return !mayDropDecisions() && otherLosses().empty();
}

void LeaveGuard::ask(const QString& verb, std::function<void()> leave) {
  if (!mayDropDecisions()) return show(otherLosses(), verb, std::move(leave));
  const auto showWith = [this, verb, leave](std::int64_t decisions) {
    QStringList losses = otherLosses();
    if (decisions > 0) {
      losses << qt("This scratch store is thrown away, with the " + countOf(decisions, "decision") +
                   " made here. To keep it, use File > Save store as first.");
    }
    show(losses, verb, leave);
  };
  counting_.run(
      [client = session_.client()] { return client->countAudit({.withScheduled = false}); },
      showWith,
      [showWith](const QString& /*message*/) {
        showWith(0);
      });  // a store that is lost has none to keep
}

void LeaveGuard::show(const QStringList& losses, const QString& verb, std::function<void()> leave) {
  if (losses.empty()) return leave();
  if (question_) question_->close();
  auto* box = new QMessageBox(QMessageBox::NoIcon, "Tidemark", losses.join("\n\n"),
                              QMessageBox::NoButton, &window_);
  box->setAttribute(Qt::WA_DeleteOnClose);
  box->setTextFormat(Qt::PlainText);
  const QPushButton* anyway = box->addButton(verb + " anyway", QMessageBox::DestructiveRole);
  box->setDefaultButton(box->addButton("Stay here", QMessageBox::RejectRole));
  // Once the box has closed: an open dialog keeps its window from closing.
  QObject::connect(anyway, &QPushButton::clicked, &window_, std::move(leave), Qt::QueuedConnection);
  question_ = box;
  box->open();
}

}  // namespace tidemark::ui
