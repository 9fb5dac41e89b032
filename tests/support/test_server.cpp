#include "tests/support/test_server.h"

#include "engine/remote/remote_client.h"
#include "engine/server/users_file.h"

namespace tidemark::test {

TestServer::TestServer(std::vector<std::filesystem::path> stores, std::optional<TlsIdentity> tls)
    : options_{
          .stores = std::move(stores), .users = folder_.path("users.toml"), .tls = std::move(tls)} {
  std::ignore = tokenOf("owner");
  start();
  url_ = server_->url();
  options_.address.port = std::stoi(url_.substr(url_.rfind(':') + 1));
}

const std::string& TestServer::tokenOf(const std::string& name, Role role) {
  if (!tokens_.contains(name)) tokens_[name] = UsersFile(options_.users).add({name, role});
  return tokens_[name];
}

const Client& TestServer::as(const std::string& name, Role role) {
  if (!clients_.contains(name)) clients_[name] = connect(name, role);
  return *clients_[name];
}

std::unique_ptr<const Client> TestServer::connect(const std::string& name, Role role) {
  return remoteClient(
      std::make_shared<ServerLink>(ServerAddress{url_}, Credentials{tokenOf(name, role)}),
      options_.stores.front().stem());
}

}  // namespace tidemark::test
