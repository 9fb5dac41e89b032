#pragma once

#include <memory>

#include "app/cli/command.h"
#include "engine/api/client.h"

namespace tidemark {

// Of the store that --store names.
[[nodiscard]] std::unique_ptr<const Client> connect(const Invocation& invocation);
[[nodiscard]] bool hasStore(const Invocation& invocation);
[[nodiscard]] bool isRemote(const Invocation& invocation);
// Throws UsageError if it is remote.
void requireFile(const Invocation& invocation, std::string_view command);

}  // namespace tidemark
