#pragma once

#include <functional>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

// Both ends of HTTP on 127.0.0.1, as little of it as the tests need.

namespace tidemark::test {

// Answers requests on a free port, one at a time.
class Responder {
 public:
  static constexpr int kNoAnswer = 0;
  struct Request {
    std::string head;  // the request line and the headers
    std::string body;
  };
  struct Answer {
    int status = 200;
    std::string body;
  };

  explicit Responder(std::function<Answer(const Request&)> answer);
  ~Responder();
  Responder(const Responder&) = delete;
  Responder& operator=(const Responder&) = delete;

  [[nodiscard]] int port() const { return port_; }
  [[nodiscard]] std::string url(std::string_view path = "/hook/s3cret") const;
  [[nodiscard]] std::vector<Request> requests() const;
  [[nodiscard]] std::vector<std::string> bodies() const;

 private:
  void serve(const std::function<Answer(const Request&)>& answer);

  int socket_;
  int port_ = 0;
  mutable std::mutex mutex_;
  std::vector<Request> requests_;
  std::thread thread_;
};

// Answers each request with the next of `statuses`, then with the last.
class Receiver : public Responder {
 public:
  explicit Receiver(std::vector<int> statuses = {200});
};

// The body of GET /metrics.
[[nodiscard]] std::string scrape(int port);

// Throws if it does not come true within a minute.
void waitUntil(const std::function<bool()>& condition);

}  // namespace tidemark::test
