#pragma once

#include <absl/functional/function_ref.h>

#include "engine/api/client.h"
#include "engine/http/http_target.h"

namespace tidemark {

class WireReader;

// https://ops.example.com:7878/orders
struct ServerAddress {
  std::string url;       // up to the port
  std::string pipeline;  // may be empty

  [[nodiscard]] static bool isOne(std::string_view text);
  // Throws UsageError, also for plain HTTP to another machine.
  [[nodiscard]] static ServerAddress parse(std::string_view text);
};

struct Credentials {
  std::string token;
  std::string caFile;  // empty: the system's authorities

  // TIDEMARK_TOKEN and TIDEMARK_CA_FILE.
  [[nodiscard]] static Credentials fromEnvironment();
};

// One user's way to a server. Any thread may use it. Each call throws LinkDown, NotSignedIn, or
// what the call threw on the server, and a CancellationScope interrupts it.
class ServerLink {
 public:
  // Does not connect yet.
  ServerLink(const ServerAddress& address, Credentials credentials);

  [[nodiscard]] const std::string& url() const { return url_; }
  [[nodiscard]] const std::string& hostAndPort() const { return target_.hostAndPort(); }

  [[nodiscard]] ServerStatus statuses() const;

  using ReadValue = absl::FunctionRef<void(WireReader&)>;
  // `path` follows the root of the API. With a body it is a POST.
  void ask(const std::string& path, std::optional<std::string> body, ReadValue readRow,
           ReadValue readResult, const Progress& progress) const;

 private:
  std::string url_;
  HttpTarget target_;
  Credentials credentials_;
  mutable HttpConnections connections_;
};

}  // namespace tidemark
