#pragma once

#include <filesystem>
#include <memory>

#include "engine/server/http_server.h"

namespace tidemark {

struct ApiOptions {
  std::vector<std::filesystem::path> stores;
  std::filesystem::path users;
  ListenAddress address{"127.0.0.1"};
  std::optional<TlsIdentity> tls;
};

// Offers stores to the users of a users file, for as long as it lives. It reads and decides as any
// other process does, so their engines may run or not.
class ApiServer {
 public:
  explicit ApiServer(const ApiOptions& options);
  ~ApiServer();
  ApiServer(const ApiServer&) = delete;
  ApiServer& operator=(const ApiServer&) = delete;

  [[nodiscard]] const std::string& url() const { return http_->url(); }

 private:
  class Routes;
  std::unique_ptr<Routes> routes_;
  std::unique_ptr<HttpServer> http_;
};

}  // namespace tidemark
