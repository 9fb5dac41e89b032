#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/config/pipeline.h"
#include "engine/config/setting.h"

// The pipeline file's keys for Kafka. Each function throws UsageError for what is wrong.

namespace tidemark {

// With one for each property that is set. A secret that was typed literally is written as the
// variable that should hold it, so no text that is made from these ever has it.
[[nodiscard]] std::vector<Setting> kafkaSettingsOf(Pipeline& pipeline);

// False if the key is not in [source.kafka] or [sink.kafka]. An empty value removes a property.
[[nodiscard]] bool setKafkaProperty(Pipeline& pipeline, const std::string& key,
                                    const SettingValue& value);

void checkKafkaSettings(const Pipeline& pipeline);

[[nodiscard]] Cluster sinkClusterOf(const Pipeline& pipeline);

}  // namespace tidemark
