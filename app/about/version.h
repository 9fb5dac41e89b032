#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tidemark {

struct Library {
  std::string name;
  std::string version;
};

// What --version prints: the program, then the engine's libraries and its `own`, one a line.
[[nodiscard]] std::string describeVersion(std::string_view program, std::vector<Library> own);
// Those that only the command line links.
[[nodiscard]] std::vector<Library> servingLibraries();

}  // namespace tidemark
