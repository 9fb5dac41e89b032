#include "engine/server/serving.h"

#include <utility>

#include "engine/base/mutex.h"
#include "engine/clock/wall_clock.h"
#include "engine/config/secrets.h"
#include "engine/runtime/local_client.h"
#include "engine/server/metrics_server.h"
#include "engine/server/webhook.h"

namespace tidemark {

struct Serving::Parts {
  void start() {
    client.emplace(store);
    if (target) {
      webhook.emplace(*client, *target, startedAt, [this](std::string notice) {
        const MutexLock lock(mutex);
        notices.push_back(std::move(notice));
      });
      observer.tell(fmt::format("Alerts go to the webhook at {}.", target->host()));
    }
    if (server) {
      server->serve([this] { return read(); });
      observer.tell(fmt::format("Metrics are at {}", server->url()));
    }
  }

  [[nodiscard]] Readings read() const try {
    Readings readings{.status = client->status()};
    std::error_code error;
    const std::uintmax_t free = std::filesystem::space(store, error).available;
    if (!error) readings.freeBytes = static_cast<std::int64_t>(free);
    if (webhook) readings.webhook = webhook->deliveries();
    return readings;
  } catch (const std::exception&) {
    return {};
  }

  // An observer is only ever called on the run's thread.
  void passOnNotices() {
    MutexLock lock(mutex);
    const std::vector<std::string> taken = std::exchange(notices, {});
    lock.unlock();
    for (const std::string& notice : taken) observer.tell(notice);
  }

  std::filesystem::path store;
  Time startedAt = wallClockNow();
  RunObserver observer;
  Mutex mutex;
  std::vector<std::string> notices ABSL_GUARDED_BY(mutex);
  std::optional<LocalClient> client;
  std::optional<HttpTarget> target;
  std::optional<Webhook> webhook;
  std::optional<MetricsServer> server;
};

Serving::Serving(const ServingOptions& options, std::filesystem::path store)
    : parts_(std::make_unique<Parts>()) {
  parts_->store = std::move(store);
  if (options.webhook) parts_->target.emplace(withEnvironment(*options.webhook, "--webhook"));
  if (options.metrics) parts_->server.emplace(ListenAddress::parse(*options.metrics, "--metrics"));
}

Serving::~Serving() {
  parts_->server.reset();  // first, as it asks the webhook
  parts_->webhook.reset();
  parts_->passOnNotices();
}

RunObserver Serving::around(RunObserver observer) {
  if (!parts_->server && !parts_->target) return observer;
  Parts& parts = *parts_;
  parts.observer = observer;
  observer.storeReady = [&parts] {
    parts.start();
    if (parts.observer.storeReady) parts.observer.storeReady();
  };
  observer.progress = [&parts](const RunProgress& now) {
    parts.passOnNotices();
    if (parts.observer.progress) parts.observer.progress(now);
  };
  return observer;
}

}  // namespace tidemark
