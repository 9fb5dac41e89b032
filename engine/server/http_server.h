#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

struct MHD_Daemon;

namespace tidemark {

struct ListenAddress {
  std::string host;  // an IPv4 or IPv6 address
  int port = 0;      // 0: any that is free

  // PORT, :PORT, IP:PORT or [IPv6]:PORT. Without a host it is on loopback. Throws UsageError.
  [[nodiscard]] static ListenAddress parse(const std::string& text, std::string_view option);
};

// Both as PEM.
struct TlsIdentity {
  std::string certificates;
  std::string key;
};

struct HttpCall {
  std::string method;
  std::string path;
  std::string peer;  // its IP address
  std::string authorization;
  std::string accept;
  std::string body;
  std::function<bool()> isAbandoned;  // the client has hung up, or the server is stopping
};

struct HttpReply {
  unsigned status = 200;
  std::string type;
  std::string body;
  std::vector<std::pair<std::string, std::string>> headers;
  // Gives what follows `body`, and at the end nothing. It may block.
  std::function<std::string()> more;
};

// Each connection has a thread, so that a slow one holds up no other. docs/server.md has its
// limits.
class HttpServer {
 public:
  static constexpr std::size_t kLongestBody = std::size_t{16} << 20;

  struct Handlers {
    // Sees a call before its body. If it replies, the body is not kept.
    std::function<std::optional<HttpReply>(const HttpCall&)> screen;
    std::function<HttpReply(const HttpCall&)> answer;
    HttpReply tooLarge;
  };

  // Throws if it cannot listen there.
  HttpServer(ListenAddress address, const std::optional<TlsIdentity>& tls, Handlers handlers);
  ~HttpServer();
  HttpServer(const HttpServer&) = delete;
  HttpServer& operator=(const HttpServer&) = delete;

  [[nodiscard]] const std::string& url() const { return url_; }

 private:
  Handlers handlers_;
  std::optional<TlsIdentity> tls_;
  MHD_Daemon* daemon_ = nullptr;
  std::string url_;
};

}  // namespace tidemark
