#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <map>
#include <thread>
#include <vector>

#include "engine/api/client.h"
#include "engine/base/mutex.h"
#include "engine/http/http_target.h"
#include "engine/server/metrics.h"

namespace tidemark {

struct WebhookTiming {
  Duration lookEvery = std::chrono::seconds(1);
  Duration timeout = std::chrono::seconds(5);
  std::vector<Duration> retryAfter{std::chrono::seconds(2), std::chrono::seconds(10),
                                   std::chrono::seconds(45)};
  Duration lastCall = std::chrono::seconds(3);  // for all that is left at the end
};

// Posts each alert when it fires and when it clears, on a thread of its own. The store is its
// queue, so nothing piles up while the receiver is down.
class Webhook {
 public:
  using Complain = std::function<void(std::string)>;  // called on that thread

  // Alerts that cleared before `since`, on the wall clock, are old news. `client` outlives it.
  Webhook(const Client& client, HttpTarget target, Time since, Complain complain,
          WebhookTiming timing = {});
  // Looks once more, and posts what it finds without retries.
  ~Webhook();
  Webhook(const Webhook&) = delete;
  Webhook& operator=(const Webhook&) = delete;

  [[nodiscard]] Deliveries deliveries() const { return {delivered_, failed_}; }

 private:
  using Wall = std::chrono::steady_clock;

  void work();
  void postNews();
  void deliver(const Alert& alert);
  // False if the end has come.
  bool pause(Duration length);
  [[nodiscard]] bool outOfTime() const { return Wall::now() >= giveUpAt_.load(); }

  const Client& client_;
  const HttpTarget target_;
  const Time since_;
  const Complain complain_;
  const WebhookTiming timing_;
  std::map<AlertId, bool> toldFiring_;
  std::atomic<std::int64_t> delivered_ = 0;
  std::atomic<std::int64_t> failed_ = 0;
  std::atomic<Wall::time_point> giveUpAt_ = Wall::time_point::max();
  Mutex mutex_;
  std::condition_variable ending_;
  std::thread thread_;
};

}  // namespace tidemark
