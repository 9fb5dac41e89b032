#pragma once

#include <map>

#include "engine/config/pipeline.h"
#include "tests/support/engine/notation.h"

namespace tidemark::test {

using Values = std::map<WindowKey, Totals>;

// The one set of measures that batchOf() knows, as KEY=VALUE.
[[nodiscard]] Lines simulatedMeasures();

// What a batch job would compute from these events, with no notion of lateness.
[[nodiscard]] Values batchOf(std::vector<Event> events, const Pipeline& pipeline);

// Earliest first. For sessions, the one that an event would make by itself.
[[nodiscard]] std::vector<Window> windowsAround(Time time, const WindowSettings& shape);

}  // namespace tidemark::test
