#include "bench/console/slow_link.h"

#include <QTcpSocket>
#include <QTimer>
#include <deque>

namespace tidemark::bench {
namespace {

void relay(QTcpSocket* from, QTcpSocket* to, std::chrono::milliseconds delay) {
  const auto onTheWay = std::make_shared<std::deque<QByteArray>>();
  const auto pass = [=] {
    onTheWay->push_back(from->readAll());
    QTimer::singleShot(delay, Qt::PreciseTimer, to, [=] {
      to->write(onTheWay->front());
      onTheWay->pop_front();
    });
  };
  to->setSocketOption(QAbstractSocket::LowDelayOption, 1);
  QObject::connect(from, &QTcpSocket::readyRead, to, pass);
  QObject::connect(from, &QTcpSocket::disconnected, to,
                   [=] { QTimer::singleShot(2 * delay, to, &QTcpSocket::disconnectFromHost); });
  if (from->bytesAvailable() > 0) pass();
}

}  // namespace

SlowLink::SlowLink(quint16 target, std::chrono::milliseconds roundTrip) {
  auto* server = new QTcpServer;
  server->listen(QHostAddress::LocalHost);
  port_ = server->serverPort();
  QObject::connect(server, &QTcpServer::newConnection, server, [=] {
    QTcpSocket* near = server->nextPendingConnection();
    QTimer::singleShot(roundTrip, near, [=] {
      auto* far = new QTcpSocket(near);
      far->connectToHost(QHostAddress::LocalHost, target);
      far->waitForConnected();
      relay(near, far, roundTrip / 2);
      relay(far, near, roundTrip / 2);
    });
  });
  server->moveToThread(&thread_);
  QObject::connect(&thread_, &QThread::finished, server, &QObject::deleteLater);
  thread_.start();
}

SlowLink::~SlowLink() {
  thread_.quit();
  thread_.wait();
}

}  // namespace tidemark::bench
