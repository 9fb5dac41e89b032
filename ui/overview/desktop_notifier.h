#pragma once

#include <QWidget>
#include <set>

#include "ui/core/session.h"

namespace tidemark::ui {

// Tells the desktop when an alert fires, or the engine stops, while a live pipeline is open. What
// was so already when it was opened is on the screen, and a replay's troubles are history.
class DesktopNotifier : public QObject {
  Q_OBJECT

 public:
  // `owner`'s window asks for attention too.
  DesktopNotifier(const Session& session, QWidget* owner);

 Q_SIGNALS:
  void raised(const QString& title, const QString& text);

 private:
  void followStatus();
  void raise(const std::string& title, const std::string& text);

  const Session& session_;
  QWidget* owner_;
  AlertId lastAlert_ = 0;
  std::set<AlertId> silenced_;  // which are raised if they outlast their silence
  bool wasResponding_ = false;
  Query sending_;
};

}  // namespace tidemark::ui
