#pragma once

#include <functional>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

// Both ends of HTTP on 127.0.0.1, as little of it as the tests need.

namespace tidemark::test {

// Takes POSTs on a free port, and answers each with the next of `statuses`, then with the last.
class Receiver {
 public:
  static constexpr int kNoAnswer = 0;

  explicit Receiver(std::vector<int> statuses = {200});
  ~Receiver();
  Receiver(const Receiver&) = delete;
  Receiver& operator=(const Receiver&) = delete;

  [[nodiscard]] int port() const { return port_; }
  [[nodiscard]] std::string url() const;
  [[nodiscard]] std::vector<std::string> bodies() const;

 private:
  void serve(const std::vector<int>& statuses);

  int socket_;
  int port_ = 0;
  mutable std::mutex mutex_;
  std::vector<std::string> bodies_;
  std::thread thread_;
};

// The body of GET /metrics.
[[nodiscard]] std::string scrape(int port);

// Throws if it does not come true within a minute.
void waitUntil(const std::function<bool()>& condition);

}  // namespace tidemark::test
