#pragma once

#include <QTcpServer>
#include <QThread>
#include <chrono>

namespace tidemark::bench {

// A port on loopback that leads to another, with a round trip added, also to each connect.
class SlowLink {
 public:
  SlowLink(quint16 target, std::chrono::milliseconds roundTrip);
  ~SlowLink();
  SlowLink(const SlowLink&) = delete;
  SlowLink& operator=(const SlowLink&) = delete;

  [[nodiscard]] quint16 port() const { return port_; }

 private:
  QThread thread_;  // so that it takes no time from the window's
  quint16 port_;
};

}  // namespace tidemark::bench
