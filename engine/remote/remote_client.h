#pragma once

#include "engine/api/client.h"
#include "engine/remote/server_link.h"

namespace tidemark {

// The Client of a store that a server offers.
[[nodiscard]] std::unique_ptr<const Client> remoteClient(std::shared_ptr<const ServerLink> link,
                                                         const std::string& pipeline);

}  // namespace tidemark
