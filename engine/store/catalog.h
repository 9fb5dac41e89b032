#pragma once

#include <vector>

#include "engine/api/status.h"
#include "engine/config/setting_history.h"
#include "engine/domain/batch.h"
#include "engine/store/sqlite/database.h"

// What a store says about itself: its pipelines, its sources, and the engine's last word.

namespace tidemark {

[[nodiscard]] VersionedPipeline currentPipeline(Database& db);
[[nodiscard]] Pipeline pipelineOfVersion(Database& db, std::int64_t version);
// Returns its version.
std::int64_t addPipeline(Database& db, const Pipeline& pipeline);

[[nodiscard]] SettingHistory storedSettingHistory(Database& db);
void storeSettingHistory(Database& db, const SettingHistory& history);

// Without the schemas that came from a registry.
[[nodiscard]] std::vector<StoredSource> storedSources(Database& db);
// Without any schemas.
[[nodiscard]] SourceInfo sourceInfo(Database& db, SourceId id);
// With all that it takes to read the source's records.
[[nodiscard]] Dialect storedDialect(Database& db, SourceId id);
// Those from a registry, whose ids `schemas` lacks.
void addSchemasOfLaterSources(Database& db, SourceId id, SchemaSet& schemas);
void saveSource(Database& db, const SourceInfo& info, std::string_view position);
// "orders.jsonl, line 12" or "orders, partition 3, offset 12", from RawRecord::place().
[[nodiscard]] std::string describeOrigin(const SourceInfo& source, std::int64_t place,
                                         PartitionId partition);

[[nodiscard]] Health storedHealth(Database& db);
// Once in each commit, which it counts.
void storeHealth(Database& db, const Health& health);
[[nodiscard]] std::int64_t commitCount(Database& db);

[[nodiscard]] RunReport storedReport(Database& db);
void storeReport(Database& db, const RunReport& report);

}  // namespace tidemark
