#pragma once

#include <functional>
#include <string>

#include "engine/base/mutex.h"
#include "engine/server/http_server.h"
#include "engine/server/metrics.h"

namespace tidemark {

// Answers Prometheus at /metrics, on threads of its own.
class MetricsServer {
 public:
  // Throws if it cannot listen there. Until serve() is called, it has no such page.
  explicit MetricsServer(const ListenAddress& address);

  // `read` is called for each scrape, and must not throw.
  void serve(std::function<Readings()> read);

  [[nodiscard]] std::string url() const { return http_.url() + "/metrics"; }

 private:
  [[nodiscard]] HttpReply scrape();

  Mutex mutex_;  // one scrape at a time, so that a crowd of them cannot starve the engine
  std::function<Readings()> read_ ABSL_GUARDED_BY(mutex_);
  HttpServer http_;
};

}  // namespace tidemark
