#include "engine/server/metrics_server.h"

#include <absl/strings/ascii.h>
#include <arpa/inet.h>
#include <prometheus/collectable.h>
#include <prometheus/exposer.h>

#include <algorithm>

#include "engine/base/error.h"
#include "engine/base/text.h"

namespace tidemark {
namespace {

class Collector : public prometheus::Collectable {
 public:
  explicit Collector(std::function<Readings()> read) : read_(std::move(read)) {}

  std::vector<prometheus::MetricFamily> Collect() const override { return metricsOf(read_()); }

 private:
  std::function<Readings()> read_;
};

// Debian builds the HTTP server without IPv6.
bool isIpAddress(const std::string& host) {
  in_addr room{};
  return inet_pton(AF_INET, host.c_str(), &room) == 1;
}

}  // namespace

ListenAddress ListenAddress::parse(const std::string& text) {
  constexpr int kLastPort = 65535;
  const std::size_t colon = text.rfind(':');
  std::string host = colon == std::string::npos ? "" : text.substr(0, colon);
  const std::string port = text.substr(colon + 1);  // all of it, if there is no colon
  if (host.empty() || host == "localhost") host = "127.0.0.1";
  const bool isNumber =
      !port.empty() && port.size() <= 5 && std::ranges::all_of(port, absl::ascii_isdigit);
  if (isNumber && std::stoi(port) <= kLastPort && isIpAddress(host)) return {host, std::stoi(port)};
  throw UsageError(
      "--metrics takes a port, such as 9464, or an IPv4 address and a port, such as 0.0.0.0:9464, "
      "not \"{}\".",
      printable(text));
}

MetricsServer::MetricsServer(ListenAddress address) : address_(std::move(address)) {
  const std::string where = fmt::format("{}:{}", address_.host, address_.port);
  try {
    exposer_ = std::make_unique<prometheus::Exposer>(std::vector<std::string>{
        "listening_ports", where, "num_threads", "2", "request_timeout_ms", "3000"});
  } catch (const std::runtime_error&) {  // which does not say why
    throw Error(
        "Cannot serve metrics at {}: the port is taken or not allowed, or the address is not this "
        "machine's. Give --metrics another.",
        where);
  }
  address_.port = exposer_->GetListeningPorts().at(0);
}

MetricsServer::~MetricsServer() = default;

void MetricsServer::serve(std::function<Readings()> read) {
  collector_ = std::make_shared<Collector>(std::move(read));
  exposer_->RegisterCollectable(collector_);
}

std::string MetricsServer::url() const {
  return fmt::format("http://{}:{}/metrics", address_.host, address_.port);
}

}  // namespace tidemark
