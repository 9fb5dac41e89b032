#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/cli/command.h"
#include "app/cli/terminal.h"
#include "engine/runtime/run.h"

namespace tidemark {

// The options that say which pipeline a command uses.
struct PipelineOptions {
  std::string config;
  std::vector<std::string> overrides;
  std::optional<std::string> brokers;
  std::optional<std::string> topic;

  void declare(Command command);
  [[nodiscard]] bool anyGiven() const {
    return !config.empty() || !overrides.empty() || brokers || topic;
  }
  void applyTo(RunOptions& options) const;
};

// Shows progress on the bar, which must outlive it, and says notices.
[[nodiscard]] RunObserver observerOn(ProgressBar& bar);

}  // namespace tidemark
