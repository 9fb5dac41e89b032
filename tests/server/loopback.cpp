#include "tests/server/loopback.h"

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "engine/base/error.h"

namespace tidemark::test {
namespace {

sockaddr_in loopbackAt(int port) {
  return {AF_INET, htons(static_cast<std::uint16_t>(port)), {htonl(INADDR_LOOPBACK)}};
}

// Until the other end closes, or a request is whole.
Responder::Request readMessage(int connection, bool isRequest) {
  std::string text;
  std::array<char, 4096> room{};
  const auto bodyAt = [&] { return std::min(text.find("\r\n\r\n"), text.size()) + 4; };
  const auto isWhole = [&] {
    const std::size_t length = text.find("Content-Length:");
    return text.size() >= bodyAt() + (length < bodyAt() && bodyAt() <= text.size()
                                          ? std::stoul(text.substr(length + 15))
                                          : 0);
  };
  while (!isRequest || !isWhole()) {
    const ssize_t got = read(connection, room.data(), room.size());
    if (got <= 0) break;
    text.append(room.data(), got);
  }
  return {text.substr(0, bodyAt()), text.substr(std::min(bodyAt(), text.size()))};
}

void sendText(int connection, std::string_view text) {
  send(connection, text.data(), text.size(), MSG_NOSIGNAL);
}

}  // namespace

Receiver::Receiver(std::vector<int> statuses)
    : Responder([statuses = std::move(statuses), served = std::size_t{0}](const Request&) mutable {
        return Answer{statuses[std::min(served++, statuses.size() - 1)], "thanks"};
      }) {}

Responder::Responder(std::function<Answer(const Request&)> answer)
    : socket_(socket(AF_INET, SOCK_STREAM, 0)) {
  setenv("no_proxy", "*", 1);  // NOLINT(concurrency-mt-unsafe): before any thread starts
  sockaddr_in address = loopbackAt(0);
  socklen_t size = sizeof address;
  auto* general = reinterpret_cast<sockaddr*>(&address);
  if (bind(socket_, general, size) != 0 || listen(socket_, 8) != 0 ||
      getsockname(socket_, general, &size) != 0) {
    throw Error("Cannot listen on loopback.");
  }
  port_ = ntohs(address.sin_port);
  thread_ = std::thread(&Responder::serve, this, std::move(answer));
}

Responder::~Responder() {
  shutdown(socket_, SHUT_RDWR);
  thread_.join();
  close(socket_);
}

std::string Responder::url(std::string_view path) const {
  return fmt::format("http://127.0.0.1:{}{}", port_, path);
}

std::vector<Responder::Request> Responder::requests() const {
  const std::lock_guard lock(mutex_);
  return requests_;
}

std::vector<std::string> Responder::bodies() const {
  std::vector<std::string> bodies;
  for (Request& request : requests()) bodies.push_back(std::move(request.body));
  return bodies;
}

void Responder::serve(const std::function<Answer(const Request&)>& answer) {
  while (true) {
    const int connection = accept(socket_, nullptr, nullptr);
    if (connection < 0) return;
    const Request request = readMessage(connection, true);
    {
      const std::lock_guard lock(mutex_);
      requests_.push_back(request);
    }
    if (const auto [status, body] = answer(request); status == kNoAnswer) {
      readMessage(connection, false);
    } else {
      sendText(connection,
               fmt::format("HTTP/1.0 {} Whatever\r\nLocation: {}\r\n\r\n{}", status, url(), body));
    }
    close(connection);
  }
}

std::string scrape(int port) {
  const int connection = socket(AF_INET, SOCK_STREAM, 0);
  const sockaddr_in address = loopbackAt(port);
  std::string body;
  if (connect(connection, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0) {
    sendText(connection, "GET /metrics HTTP/1.0\r\n\r\n");
    body = readMessage(connection, false).body;
  }
  close(connection);
  return body;
}

void waitUntil(const std::function<bool()>& condition) {
  using namespace std::chrono_literals;
  const auto giveUp = std::chrono::steady_clock::now() + 1min;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > giveUp) throw Error("It never happened.");
    std::this_thread::sleep_for(5ms);
  }
}

}  // namespace tidemark::test
