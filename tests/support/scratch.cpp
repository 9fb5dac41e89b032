#include "tests/support/scratch.h"

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "engine/base/error.h"

namespace tidemark::test {

Scratch::Scratch() {
  std::string pattern = std::filesystem::temp_directory_path() / "tidemark-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw Error("Cannot make {}.", pattern);
  folder_ = pattern;
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::filesystem::path Scratch::path(std::string_view name) const {
  return name.empty() ? folder_ : folder_ / name;
}

std::filesystem::path Scratch::write(std::string_view name, std::string_view content) const {
  std::ofstream(path(name), std::ios::binary) << content;
  return path(name);
}

std::string contentOf(const std::filesystem::path& file) {
  std::ostringstream content;
  content << std::ifstream(file, std::ios::binary).rdbuf();
  return content.str();
}

}  // namespace tidemark::test
