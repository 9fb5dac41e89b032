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

// Until the other end closes, or what has come ends in `last`.
std::string readBody(int connection, std::string_view last) {
  std::string text;
  std::array<char, 4096> room{};
  while (last.empty() || !text.ends_with(last)) {
    const ssize_t got = read(connection, room.data(), room.size());
    if (got <= 0) break;
    text.append(room.data(), got);
  }
  return text.substr(std::min(text.find("\r\n\r\n") + 4, text.size()));
}

void sendText(int connection, std::string_view text) {
  send(connection, text.data(), text.size(), MSG_NOSIGNAL);
}

}  // namespace

Receiver::Receiver(std::vector<int> statuses) : socket_(socket(AF_INET, SOCK_STREAM, 0)) {
  setenv("no_proxy", "*", 1);  // NOLINT(concurrency-mt-unsafe): before any thread starts
  sockaddr_in address = loopbackAt(0);
  socklen_t size = sizeof address;
  auto* general = reinterpret_cast<sockaddr*>(&address);
  if (bind(socket_, general, size) != 0 || listen(socket_, 8) != 0 ||
      getsockname(socket_, general, &size) != 0) {
    throw Error("Cannot listen on loopback.");
  }
  port_ = ntohs(address.sin_port);
  thread_ = std::thread(&Receiver::serve, this, std::move(statuses));
}

Receiver::~Receiver() {
  shutdown(socket_, SHUT_RDWR);
  thread_.join();
  close(socket_);
}

std::string Receiver::url() const {
  return fmt::format("http://127.0.0.1:{}/hook/s3cret", port_);
}

std::vector<std::string> Receiver::bodies() const {
  const std::lock_guard lock(mutex_);
  return bodies_;
}

void Receiver::serve(const std::vector<int>& statuses) {
  for (std::size_t served = 0;; ++served) {
    const int connection = accept(socket_, nullptr, nullptr);
    if (connection < 0) return;
    std::string body = readBody(connection, "}\n");
    {
      const std::lock_guard lock(mutex_);
      bodies_.push_back(std::move(body));
    }
    if (const int status = statuses[std::min(served, statuses.size() - 1)]; status == kNoAnswer) {
      readBody(connection, "");
    } else {
      sendText(connection,
               fmt::format("HTTP/1.0 {} Whatever\r\nLocation: {}\r\n\r\nthanks", status, url()));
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
    body = readBody(connection, "");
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
