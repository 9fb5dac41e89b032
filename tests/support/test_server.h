#pragma once

#include <map>

#include "engine/remote/server_link.h"
#include "engine/server/api_server.h"
#include "tests/support/scratch.h"

namespace tidemark::test {

// A real server on a free port of loopback.
class TestServer {
 public:
  explicit TestServer(std::vector<std::filesystem::path> stores,
                      std::optional<TlsIdentity> tls = {});

  // Each adds the user if they are new. The client is that of the first store.
  [[nodiscard]] const std::string& tokenOf(const std::string& name, Role role = Role::Approver);
  [[nodiscard]] const Client& as(const std::string& name, Role role = Role::Approver);
  [[nodiscard]] std::unique_ptr<const Client> connect(const std::string& name,
                                                      Role role = Role::Approver);

  [[nodiscard]] const std::string& url() const { return url_; }
  [[nodiscard]] int port() const { return options_.address.port; }
  [[nodiscard]] const std::filesystem::path& usersFile() const { return options_.users; }

  void stop() { server_.reset(); }
  // On the same port.
  void start() { server_.emplace(options_); }

 private:
  Scratch folder_;
  ApiOptions options_;
  std::string url_;
  std::map<std::string, std::string> tokens_;
  std::map<std::string, std::unique_ptr<const Client>> clients_;
  std::optional<ApiServer> server_;
};

}  // namespace tidemark::test
