#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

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

// A consistent copy, which replaces whatever `to` was once it is whole. `progress` is told how far
// it is, from 0 to 1, and cancels it by throwing.
void copyStore(const std::filesystem::path& from, const std::filesystem::path& to,
               const std::function<void(double)>& progress = {});

// What is wrong with the pages, their checksums and the indexes.
[[nodiscard]] std::vector<std::string> fileFaults(Database& db);

// The file and its write-ahead log.
[[nodiscard]] std::int64_t storeBytes(const std::filesystem::path& path);

}  // namespace tidemark
