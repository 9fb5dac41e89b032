#pragma once

#include <filesystem>
#include <string>

#include "engine/domain/decision.h"

// A store as a file: how to know one, and copies of it.

namespace tidemark {

// Whether the file is a store, as opposed to a recording or a pipeline file.
[[nodiscard]] bool isStore(const std::filesystem::path& path);

// One committed state, while an engine may be writing. It replaces `to` once it is whole and on
// the disk. Throws if a page of the store is damaged.
void backUpStore(const std::filesystem::path& store, const std::filesystem::path& to,
                 const Progress& progress = {});
// The same, but it takes pages whose checksum is wrong as they are, and returns how many. Only
// Client::verify can tell whether the copy is sound.
std::int64_t salvageStore(const std::filesystem::path& store, const std::filesystem::path& to,
                          const Progress& progress = {});

}  // namespace tidemark
