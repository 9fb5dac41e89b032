#pragma once

#include <functional>
#include <memory>
#include <string>

#include "engine/server/metrics.h"

namespace prometheus {
class Collectable;
class Exposer;
}  // namespace prometheus

namespace tidemark {

struct ListenAddress {
  std::string host;  // an IPv4 address
  int port = 0;      // 0: any that is free

  // PORT, :PORT or HOST:PORT. Without a host it is on loopback. Throws UsageError.
  [[nodiscard]] static ListenAddress parse(const std::string& text);
};

// Answers Prometheus at /metrics, on threads of its own.
class MetricsServer {
 public:
  // Throws if it cannot listen there. Until serve() is called, it has no such page.
  explicit MetricsServer(ListenAddress address);
  ~MetricsServer();
  MetricsServer(const MetricsServer&) = delete;
  MetricsServer& operator=(const MetricsServer&) = delete;

  // `read` is called for each scrape, and must not throw.
  void serve(std::function<Readings()> read);
  [[nodiscard]] std::string url() const;

 private:
  ListenAddress address_;
  std::shared_ptr<prometheus::Collectable> collector_;
  std::unique_ptr<prometheus::Exposer> exposer_;
};

}  // namespace tidemark
