#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace tidemark::test {

// A new folder that is removed with all that it holds.
class Scratch {
 public:
  Scratch();
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  [[nodiscard]] std::filesystem::path path(std::string_view name = {}) const;
  // Makes or replaces a file, and returns its path.
  std::filesystem::path write(std::string_view name, std::string_view content) const;

 private:
  std::filesystem::path folder_;
};

[[nodiscard]] std::string contentOf(const std::filesystem::path& file);

}  // namespace tidemark::test
