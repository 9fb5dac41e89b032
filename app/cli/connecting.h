#pragma once

#include <memory>

#include "app/cli/command.h"
#include "engine/api/client.h"

namespace tidemark {

// Of the store that --store names.
[[nodiscard]] std::unique_ptr<const Client> connect(const Invocation& invocation);
[[nodiscard]] bool hasStore(const Invocation& invocation);

}  // namespace tidemark
