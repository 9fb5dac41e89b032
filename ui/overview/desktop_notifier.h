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
  // Its owner calls follow() with each later status.
  DesktopNotifier(std::string name, const Status& first, QWidget* owner);

  void follow(const Status& status, const TimeZone& zone);
  void raise(const std::string& title, const std::string& text);

 Q_SIGNALS:
  void raised(const QString& title, const QString& text);

 private:
  std::string name_;
  QWidget* owner_;
  AlertId lastAlert_ = 0;
  std::set<AlertId> silenced_;  // which are raised if they outlast their silence
  bool wasResponding_ = false;
  std::int64_t requests_ = 0;
  Query sending_;
};

}  // namespace tidemark::ui
