#include "engine/runtime/run_settings.h"

#include "engine/base/text.h"
#include "engine/base/whole_file.h"
#include "engine/config/pipeline_file.h"
#include "engine/store/catalog.h"

namespace tidemark {
namespace {

// Only a retention that someone has set may delete more than the store did before.
void keepRetention(RunSettings& settings, const Pipeline& stored) {
  std::optional<Duration>& retention = settings.pipeline.retention;
  if (!retention || (stored.retention && stored.retention <= retention)) return;
  retention = stored.retention;
  settings.notices.push_back(fmt::format(
      "store.retention stays \"{}\", as the store has it. Only setting it makes it shorter.",
      retention ? formatDuration(*retention) : "off"));
}

}  // namespace

std::string readPipelineFile(const RunOptions& options) {
  return options.config.empty() ? "" : readWholeFile(options.config);
}

RunSettings settingsOfRun(const RunOptions& options, const std::string& toml, Database* store) {
  const bool hasFile = !options.config.empty();

  const Pipeline stored = store != nullptr ? currentPipeline(*store).pipeline : Pipeline();
  const SettingValues typed = readOverrides(options.overrides);

  RunSettings settings;
  if (store != nullptr) settings.history = storedSettingHistory(*store);
  const SettingValues inFile = readToml(toml, options.config.string());
  std::vector<std::string> overrides = options.overrides;

  for (const std::string& kept : noteGiven(settings.history, stored, inFile, typed)) {
    overrides.push_back(kept);
    settings.notices.push_back(fmt::format(
        "{} stays, as a decision set it. A new value in the pipeline file or in --set replaces it.",
        printable(kept)));
  }

  Pipeline& pipeline = settings.pipeline;
  pipeline = hasFile ? parsePipeline(toml, options.config.string(), overrides)
                     : withOverrides(stored, overrides);
  pipeline.window.cutsAtEveryMultiple = stored.window.cutsAtEveryMultiple;
  if (!pipeline.retentionChosen && store != nullptr) keepRetention(settings, stored);
  if (!pipeline.retentionChosen && store == nullptr && !options.input.empty())
    pipeline.retention.reset();
  // A recording of a pipeline on Flink is replayed here.
  if (!options.input.empty()) pipeline.flink = {};
  makePathsAbsolute(pipeline, options.config, typed);
  return settings;
}

}  // namespace tidemark
