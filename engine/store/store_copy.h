#pragma once

#include <filesystem>
#include <functional>

namespace tidemark {

// A consistent copy, which replaces whatever `to` was once it is whole. `progress` is told how far
// it is, from 0 to 1, and cancels it by throwing.
void copyStore(const std::filesystem::path& from, const std::filesystem::path& to,
               const std::function<void(double)>& progress = {});

}  // namespace tidemark
