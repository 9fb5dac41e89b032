#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/model/pipeline.h"

// The pipeline as TOML. Each function throws UsageError, naming the key, for what is wrong.

namespace tidemark {

// `origin` names the text in messages. Each override is KEY=VALUE.
[[nodiscard]] Pipeline parsePipeline(std::string_view toml, std::string_view origin,
                                     const std::vector<std::string>& overrides = {});
[[nodiscard]] Pipeline withOverrides(const Pipeline& pipeline,
                                     const std::vector<std::string>& overrides);

// Every setting, defaults too, so that the text means the same to later versions.
[[nodiscard]] std::string formatPipeline(const Pipeline& pipeline);

// How records of one schema version are read.
[[nodiscard]] FieldSettings fieldsOfVersion(const Pipeline& pipeline, const std::string& version);

// "lateness.allowed from "30m" to "1h"" for each setting that differs, joined by "; ".
// Throws if one of them would change what stored results mean.
[[nodiscard]] std::string describeChange(const Pipeline& stored, const Pipeline& wanted);

// The candidate that is most like `word`, or "" if there is none.
[[nodiscard]] std::string nearestName(std::string_view word,
                                      const std::vector<std::string>& candidates);

}  // namespace tidemark
