#include "engine/server/metrics_server.h"

#include <prometheus/text_serializer.h>

namespace tidemark {
namespace {

HttpReply noSuchPage() {
  return {404, "text/plain", "The metrics are at /metrics, once the store is open.\n"};
}

std::optional<HttpReply> screenScrape(const HttpCall& call) {
  if (call.path == "/metrics" && (call.method == "GET" || call.method == "HEAD")) return {};
  return noSuchPage();
}

}  // namespace

MetricsServer::MetricsServer(const ListenAddress& address)
    : http_(address, std::nullopt,
            {screenScrape, [this](const HttpCall& /*call*/) { return scrape(); }, noSuchPage()}) {}

void MetricsServer::serve(std::function<Readings()> read) {
  const MutexLock lock(mutex_);
  read_ = std::move(read);
}

HttpReply MetricsServer::scrape() {
  const MutexLock lock(mutex_);
  if (!read_) return noSuchPage();
  return {.type = "text/plain; version=0.0.4; charset=utf-8",
          .body = prometheus::TextSerializer().Serialize(metricsOf(read_()))};
}

}  // namespace tidemark
