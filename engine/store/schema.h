#pragma once

#include <filesystem>
#include <memory>

#include "engine/store/database.h"

namespace tidemark {

enum class FileKind : std::uint8_t {
  Nothing,  // no file, or one that a run was killed while making
  Store,
  Other,
};

[[nodiscard]] FileKind inspectFile(const std::filesystem::path& path);

// These throw, leaving the file as it is, unless it is a store of a format that this version reads.
[[nodiscard]] std::unique_ptr<Database> openForReading(const std::filesystem::path& path);
// The caller holds the writer's lock. A new store's tables are made in a transaction that is left
// open, so that they are committed together with its first pipeline.
[[nodiscard]] std::unique_ptr<Database> openForWriting(const std::filesystem::path& path);

// The file and its write-ahead log.
[[nodiscard]] std::int64_t storeBytes(const std::filesystem::path& path);

}  // namespace tidemark
