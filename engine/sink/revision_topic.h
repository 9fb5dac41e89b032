#pragma once

#include <memory>

#include "engine/sink/output.h"

namespace tidemark {

// Gets every revision. Throws UsageError for a wrong property.
[[nodiscard]] std::unique_ptr<Output> makeRevisionTopic(const Pipeline& pipeline);

}  // namespace tidemark
