#pragma once

#include <string>
#include <vector>

#include "engine/config/setting_history.h"
#include "engine/runtime/run.h"
#include "engine/store/sqlite/database.h"

namespace tidemark {

// The pipeline of a run, from its options and from what its store has.
struct RunSettings {
  Pipeline pipeline;
  SettingHistory history;            // for the store to keep
  std::vector<std::string> notices;  // of settings that are not what the options alone would give
};

// Empty if the options name none. It may be a pipe, so it is read once.
[[nodiscard]] std::string readPipelineFile(const RunOptions& options);

// `toml` is that file's text. `store` is null if there is none yet. Throws UsageError.
[[nodiscard]] RunSettings settingsOfRun(const RunOptions& options, const std::string& toml,
                                        Database* store);

}  // namespace tidemark
