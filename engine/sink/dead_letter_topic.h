#pragma once

#include <memory>

#include "engine/sink/output.h"

namespace tidemark {

// Gets each quarantine entry's original bytes. Throws UsageError for a wrong property.
[[nodiscard]] std::unique_ptr<Output> makeDeadLetterTopic(const Pipeline& pipeline);

}  // namespace tidemark
