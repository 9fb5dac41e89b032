#include "ui/overview/desktop_notifier.h"

#include <QApplication>
#include <QDBusConnection>
#include <QDBusMessage>
#include <atomic>
#include <span>

#include "engine/health/alert_wording.h"
#include "engine/health/diagnosis.h"
#include "ui/core/cell.h"

namespace tidemark::ui {
namespace {

bool isResponding(const Status& status) {
  return status.engine != EngineState::Stopped && !status.run.isStale(status.readAt);
}

// To the notification service of a D-Bus session. Blocks; false if there is none.
bool sendNotification(const QString& busAddress, const QString& title, const QString& text) {
  constexpr int kTimeoutMillis = 3000;
  constexpr int kServersTimeout = -1;
  static std::atomic<int> connections = 0;
  const QString connection = "notification-" + QString::number(++connections);
  const QString service = "org.freedesktop.Notifications";
  QDBusMessage call =
      QDBusMessage::createMethodCall(service, "/org/freedesktop/Notifications", service, "Notify");
  // Servers read the body as markup.
  call << "Tidemark" << 0U << "dialog-warning" << title << text.toHtmlEscaped() << QStringList()
       << QVariantMap() << kServersTimeout;
  const QDBusMessage reply = QDBusConnection::connectToBus(busAddress, connection)
                                 .call(call, QDBus::Block, kTimeoutMillis);
  QDBusConnection::disconnectFromBus(connection);
  return reply.type() == QDBusMessage::ReplyMessage;
}

}  // namespace

DesktopNotifier::DesktopNotifier(const Session& session, QWidget* owner)
    : DesktopNotifier(session.pipeline().name, session.status(), owner) {
  connect(&session, &Session::storeChanged, this, [this, &session] {
    name_ = session.pipeline().name;
    follow(session.status(), session.zone());
  });
}

DesktopNotifier::DesktopNotifier(std::string name, const Status& first, QWidget* owner)
    : QObject(owner),
      name_(std::move(name)),
      owner_(owner),
      lastAlert_(first.alerts.empty() ? 0 : first.alerts.back().id),
      wasResponding_(isResponding(first)),
      requests_(first.unansweredRequests) {}

void DesktopNotifier::follow(const Status& status, const TimeZone& zone) {
  if (std::exchange(requests_, status.unansweredRequests) < status.unansweredRequests)
    raise("A decision waits for a second person", "It is on the Approvals page.");
  const bool wasResponding = std::exchange(wasResponding_, isResponding(status));
  std::vector<const Alert*> news;
  for (const Alert& alert : status.alerts) {
    const bool isOwed = alert.id > lastAlert_ || silenced_.erase(alert.id) > 0;
    if (isOwed && alert.silencedUntil) silenced_.insert(alert.id);
    if (isOwed && !alert.silencedUntil) news.push_back(&alert);
    lastAlert_ = std::max(lastAlert_, alert.id);
  }
  if (status.run.inputEnded || (status.run.progress && !status.run.topic)) return;
  // An engine that has stopped cannot fire an alert about itself.
  if (wasResponding && !wasResponding_) {
    const Diagnosis diagnosis = diagnose(status, zone);
    raise(diagnosis.headline, diagnosis.detail);
  } else if (!news.empty()) {
    std::string text = alertDetail(*news.front());
    for (const Alert* other : std::span(news).subspan(1)) text += '\n' + alertTitle(*other) + '.';
    raise(alertTitle(*news.front()), text);
  }
}

void DesktopNotifier::raise(const std::string& title, const std::string& text) {
  const QString named = userText(name_) + ": " + qt(title);
  Q_EMIT raised(named, qt(text));
  QApplication::alert(owner_->window());
  const QString bus = qEnvironmentVariable("DBUS_SESSION_BUS_ADDRESS");
  if (bus.isEmpty() || QApplication::platformName() == "offscreen") return;
  // Where it cannot be sent, the alert is still on the Overview.
  sending_.refresh([bus, named, body = qt(text)] { return sendNotification(bus, named, body); },
                   [](bool /*sent*/) {}, [](const QString& /*message*/) {});
}

}  // namespace tidemark::ui
