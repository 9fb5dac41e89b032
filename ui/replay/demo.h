#pragma once

#include "engine/demo/scenario.h"
#include "ui/replay/replay.h"

namespace tidemark::ui {

// A scenario that is ready to be replayed.
struct Demo {
  Scenario scenario = Scenario::Story;
  ScenarioOutline outline;
  WindowKey windowKey;              // the one to watch
  std::vector<RevisionKind> steps;  // what it will go through, if the viewer approves
  ReplayPlan plan;
};

// Writes the scenario's orders to a scratch folder, and runs them through the engine once to learn
// where to pause. `overrides` go on top of its pipeline. Blocks, and throws Error.
[[nodiscard]] Demo prepareDemo(Scenario scenario, const std::vector<std::string>& overrides = {},
                               std::uint64_t seed = 1);

}  // namespace tidemark::ui
