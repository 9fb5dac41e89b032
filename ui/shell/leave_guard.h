#pragma once

#include <QPointer>
#include <QWidget>
#include <functional>

#include "ui/core/query.h"
#include "ui/core/session.h"
#include "ui/replay/replay.h"

namespace tidemark::ui {

// Asks before the open store is left, if that would stop its engine or drop decisions.
class LeaveGuard {
 public:
  // `replay` is null for a store that is only attached. A demo's decisions are not worth a
  // question.
  LeaveGuard(QWidget& window, const Session& session, const Replay* replay, bool isDemo)
      : window_(window), session_(session), replay_(replay), isDemo_(isDemo) {}
  ~LeaveGuard();
  LeaveGuard(const LeaveGuard&) = delete;
  LeaveGuard& operator=(const LeaveGuard&) = delete;

  // Whether ask() is sure to find nothing to ask about.
  [[nodiscard]] bool isFree() const;
  // Calls `leave`, which may destroy this, unless the operator decides to stay. `verb` is what the
  // button says: "Quit".
  void ask(const QString& verb, std::function<void()> leave);
  // A copy of the store has the decisions up to this one.
  void noteSaved(AuditId lastAudit) { savedUpTo_ = lastAudit; }

 private:
  [[nodiscard]] bool mayDropDecisions() const;
  [[nodiscard]] QStringList otherLosses() const;
  void show(const QStringList& losses, const QString& verb, std::function<void()> leave);

  QWidget& window_;
  const Session& session_;
  const Replay* replay_;
  bool isDemo_;
  AuditId savedUpTo_ = 0;
  QPointer<QWidget> question_;
  Query counting_;
};

}  // namespace tidemark::ui
