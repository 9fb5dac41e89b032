#pragma once

#include <string>
#include <string_view>

#include "engine/config/pipeline.h"

// What a pipeline may be on Flink, and the part of it that the job and its store must share.

namespace tidemark {

// Throws UsageError, naming the setting, for a pipeline with [flink] that the job cannot run.
void checkFlinkSettings(const Pipeline& pipeline);

// The settings that decide what the job does with a record, as TOML. They hold no secret.
[[nodiscard]] std::string formatJobSettings(const Pipeline& pipeline);

// window.size is "1m" in the job and "5m" in the store, for each of those settings that differs.
[[nodiscard]] std::string describeJobDifferences(const Pipeline& job, const Pipeline& store);

inline constexpr std::string_view kNoRawRecords =
    "The store has no raw records, as the topic is the journal. Save a stretch of the topic with "
    "`tidemark record --config PIPELINE.toml`, and replay that file locally into another store.";
// Throws Refusal on Flink. `what` needs the raw records.
void requireRawRecords(const Pipeline& pipeline, std::string_view what);

}  // namespace tidemark
