#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "engine/config/pipeline.h"
#include "engine/config/setting_value.h"

// The pipeline as TOML. Each function throws UsageError, naming the key, for what is wrong.

namespace tidemark {

// `origin` names the text in messages. Each override is KEY=VALUE.
[[nodiscard]] Pipeline parsePipeline(std::string_view toml, std::string_view origin,
                                     const std::vector<std::string>& overrides = {});
[[nodiscard]] Pipeline withOverrides(const Pipeline& pipeline,
                                     const std::vector<std::string>& overrides);

// What formatPipeline wrote. Its time zones may be missing from this machine.
[[nodiscard]] Pipeline parseStoredPipeline(std::string_view toml);
// The values of some KEY=VALUE, of which a later one wins.
[[nodiscard]] SettingValues readOverrides(const std::vector<std::string>& overrides);

// A path is relative to the pipeline's `file`, unless it was `typed` on the command line.
void makePathsAbsolute(Pipeline& pipeline, const std::filesystem::path& file,
                       const SettingValues& typed);

// The TOML of each setting, by the key that --set takes.
[[nodiscard]] std::map<std::string, std::string> spelledSettings(const Pipeline& pipeline);
// A key as TOML writes it: computed."Unit Price".
[[nodiscard]] std::string spellKey(const std::string& key);
// Every setting, defaults too, so that the text means the same to later versions.
[[nodiscard]] std::string formatPipeline(const Pipeline& pipeline);

// How records of one schema version are read.
[[nodiscard]] FieldSettings fieldsOfVersion(const Pipeline& pipeline, const std::string& version);

// "lateness.allowed from "30m" to "1h"" for each setting that differs, joined by "; ".
// Throws if one of them would change what stored results mean.
[[nodiscard]] std::string describeChange(const Pipeline& stored, const Pipeline& wanted);

// Refuses settings that give a wrong result, unless `stored`, which may be null, has them already.
void checkNewSettings(const Pipeline* stored, const Pipeline& wanted);

// The keys of the settings that differ.
[[nodiscard]] std::vector<std::string> changedSettings(const Pipeline& a, const Pipeline& b);

// Refuses what only a decision may change, for a run's pipeline file and its --set.
void checkChangeByRun(const Pipeline& stored, const Pipeline& wanted);

// The candidate that is most like `word`, or "" if there is none.
[[nodiscard]] std::string nearestName(std::string_view word,
                                      const std::vector<std::string>& candidates);

}  // namespace tidemark
