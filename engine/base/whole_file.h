#pragma once

#include <filesystem>
#include <string>

namespace tidemark {

// For small files that a user names, such as a pipeline. Throws UsageError.
[[nodiscard]] std::string readWholeFile(const std::filesystem::path& path);

}  // namespace tidemark
