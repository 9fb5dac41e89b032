#pragma once

#include <filesystem>
#include <string>

// A store holds payloads. Its own owner, group and mode say who may read and decide, and the files
// beside it follow them.

namespace tidemark {

// Makes an empty file that only its owner can use, unless there is a file already.
void createPrivateFile(const std::filesystem::path& path);

// Whether this user may write both the store and its folder, where SQLite keeps its log.
[[nodiscard]] bool mayWriteStore(const std::filesystem::path& store);
// A sentence, if there is a store that this user may not write. Otherwise empty.
[[nodiscard]] std::string describeReadOnly(const std::filesystem::path& store);

// Gives an open file or folder the store's owner, group and mode, as far as this user may.
void shareLikeStore(int descriptor, const std::filesystem::path& store);

// The store's path with a suffix. Links are followed, so every name of a store gives the same one.
[[nodiscard]] std::filesystem::path besideStore(const std::filesystem::path& store,
                                                const char* suffix);

}  // namespace tidemark
