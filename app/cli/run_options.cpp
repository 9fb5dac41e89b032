#include "app/cli/run_options.h"

#include "engine/model/text.h"

namespace tidemark {

void PipelineOptions::declare(Command command) {
  command.option({"--config", "FILE", "The pipeline file (default: the store's pipeline)"}, config);
  command.option({"--set", "KEY=VALUE", "Override one setting of the pipeline; may be repeated"},
                 overrides);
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

RunObserver observerOn(ProgressBar& bar) {
  return {.progress =
              [&bar](const RunProgress& now) {
                bar.show(now.stage, now.done,
                         now.records > 0 ? countOf(now.records, "record") : "");
              },
          .notice =
              [&bar](const std::string& notice) {
                bar.clear();
                say(notice);
              }};
}

}  // namespace tidemark
