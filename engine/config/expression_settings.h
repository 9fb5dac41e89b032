#pragma once

#include "engine/config/pipeline.h"
#include "engine/config/setting.h"

namespace tidemark {

// The tables [computed] and [measures], whose keys are the user's own names.

inline constexpr std::string_view kComputedPrefix = "computed.";
inline constexpr std::string_view kMeasurePrefix = "measures.";

// False if `key` is of neither table. An empty value removes the name.
bool setExpression(Pipeline& pipeline, const std::string& key, const SettingValue& value);
// One for each name that the pipeline has.
void addExpressionSettings(std::vector<Setting>& settings, Pipeline& pipeline);
// Throws UsageError for what is wrong with them all together, such as a cycle.
void checkExpressions(const Pipeline& pipeline);
// Throws UsageError, which names `key` and shows the place.
void checkExpression(const std::string& key, const std::string& text);

}  // namespace tidemark
