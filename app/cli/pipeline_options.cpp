#include "app/cli/pipeline_options.h"

#include <utility>

#include "engine/base/error.h"

namespace tidemark {

void PipelineOptions::declareSettings(Command command) {
  command.option({"--config", "FILE", "The pipeline file (default: the store's pipeline)"}, config);
  command.option({"--set", "KEY=VALUE", "Override one setting of the pipeline; may be repeated"},
                 overrides);
}

void PipelineOptions::declare(Command command) {
  declareSettings(command);
  command.option({"--brokers", "ADDRESS", "Kafka's address: short for --set source.brokers=..."},
                 brokers);
  command.option({"--topic", "NAME", "The topic: short for --set source.topic=..."}, topic);
}

void PipelineOptions::applyTo(RunOptions& options) const {
  options.config = config;
  options.overrides = overrides;
  if (brokers) options.overrides.push_back("source.brokers=" + *brokers);
  if (!topic) return;
  options.overrides.push_back("source.topic=" + *topic);
  options.overrides.emplace_back("source.file=");
}

void treatTomlAsConfig(RunOptions& options) {
  if (!options.input.ends_with(".toml")) return;
  if (!options.config.empty()) throw UsageError("FILE and --config are both pipeline files.");
  options.config = std::exchange(options.input, {});
}

}  // namespace tidemark
