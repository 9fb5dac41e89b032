#pragma once

#include "app/cli/command.h"
#include "engine/runtime/run.h"

namespace tidemark {

// What a run did, what looks wrong, and what to do next.
void sayRunSummary(const Invocation& invocation, const RunSummary& summary);

}  // namespace tidemark
