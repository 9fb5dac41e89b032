#pragma once

#include <filesystem>
#include <memory>

#include "engine/config/pipeline.h"
#include "engine/domain/decision.h"
#include "engine/store/sqlite/database.h"

namespace tidemark {

enum class FileKind : std::uint8_t {
  Nothing,  // no file, or one that a run was killed while making
  Store,
  Other,
};

[[nodiscard]] FileKind inspectFile(const std::filesystem::path& path);

// These throw, leaving the file as it is, unless it is a store of a format that this version reads.
[[nodiscard]] std::unique_ptr<Database> openForReading(const std::filesystem::path& path);
[[nodiscard]] bool isOfEarlierFormat(Database& db);
// Whether a reader was opened on an earlier format than the store has now, and so must be replaced.
[[nodiscard]] bool wasMigratedSince(Database& reader);
// The caller holds the writer's lock. A store of an earlier format is migrated. A new one gets
// `first` as its pipeline, in a transaction that is left open for the engine's first commit.
[[nodiscard]] std::unique_ptr<Database> openForWriting(const std::filesystem::path& path,
                                                       const Pipeline& first,
                                                       const Progress& progress = {});

// The file and its write-ahead log.
[[nodiscard]] std::int64_t storeBytes(const std::filesystem::path& path);

}  // namespace tidemark
