#include "app/cli/connecting.h"

#include "engine/base/error.h"
#include "engine/remote/remote_client.h"
#include "engine/runtime/local_client.h"
#include "engine/store/schema.h"
#include "engine/store/sqlite/file_access.h"

namespace tidemark {

std::unique_ptr<const Client> connect(const Invocation& invocation) {
  if (!isRemote(invocation)) return std::make_unique<LocalClient>(invocation.store);
  const ServerAddress address = ServerAddress::parse(invocation.store);
  return remoteClient(std::make_shared<ServerLink>(address, Credentials::fromEnvironment()),
                      address.pipeline);
}

bool hasStore(const Invocation& invocation) {
  return isRemote(invocation) || inspectFile(invocation.store) != FileKind::Nothing;
}

bool isRemote(const Invocation& invocation) {
  return ServerAddress::isOne(invocation.store);
}

void requireFile(const Invocation& invocation, std::string_view command) {
  if (isRemote(invocation))
    throw UsageError("`{}` needs the store's file. Run it on the server's machine.", command);
}

}  // namespace tidemark
