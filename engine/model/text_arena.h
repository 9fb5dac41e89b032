#pragma once

#include <algorithm>
#include <list>
#include <string>
#include <string_view>

namespace tidemark {

// Owns many small texts. They stay where they are until it is cleared, even if it is moved.
class TextArena {
 public:
  [[nodiscard]] std::string_view keep(std::string_view text) {
    if (blocks_.empty() || blocks_.back().capacity() - blocks_.back().size() < text.size()) {
      blocks_.emplace_back().reserve(std::max(text.size(), kBlockBytes));
    }
    std::string& block = blocks_.back();
    block.append(text);
    return std::string_view(block).substr(block.size() - text.size());
  }

  void clear() { blocks_.clear(); }

 private:
  static constexpr std::size_t kBlockBytes = std::size_t{32} << 10;

  std::list<std::string> blocks_;
};

}  // namespace tidemark
