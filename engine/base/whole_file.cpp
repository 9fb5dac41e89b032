#include "engine/base/whole_file.h"

#include <fstream>
#include <sstream>
#include <system_error>

#include "engine/base/error.h"

namespace tidemark {

std::string readWholeFile(const std::filesystem::path& path) {
  std::ifstream in(path, std::ios::binary);
  if (!in || is_directory(path)) {
    throw UsageError("Cannot read {}: {}.", path.string(),
                     std::generic_category().message(in ? EISDIR : errno));
  }
  std::ostringstream content;
  content << in.rdbuf();
  return std::move(content).str();
}

}  // namespace tidemark
