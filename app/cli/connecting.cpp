#include "app/cli/connecting.h"

#include "engine/runtime/local_client.h"
#include "engine/store/schema.h"
#include "engine/store/sqlite/file_access.h"

namespace tidemark {

std::unique_ptr<const Client> connect(const Invocation& invocation) {
  return std::make_unique<LocalClient>(invocation.store);
}

bool hasStore(const Invocation& invocation) {
  return inspectFile(invocation.store) != FileKind::Nothing;
}

}  // namespace tidemark
