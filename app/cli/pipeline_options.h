#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/cli/command.h"
#include "engine/runtime/run.h"

namespace tidemark {

// The options that say which pipeline a command uses.
struct PipelineOptions {
  std::string config;
  std::vector<std::string> overrides;
  std::optional<std::string> brokers;
  std::optional<std::string> topic;

  void declare(Command command);
  // Only --config and --set, for a command that reads no topic.
  void declareSettings(Command command);
  [[nodiscard]] bool anyGiven() const {
    return !config.empty() || !overrides.empty() || brokers || topic;
  }
  void applyTo(RunOptions& options) const;
};

// A FILE that is a pipeline file stands for --config.
void treatTomlAsConfig(RunOptions& options);

}  // namespace tidemark
