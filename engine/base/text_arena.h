#pragma once

#include <algorithm>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

namespace tidemark {

// Owns many small texts. They stay where they are until it is cleared, even if it is moved.
class TextArena {
 public:
  [[nodiscard]] std::string_view keep(std::string_view text) {
    char* const copy = take(text.size());
    text.copy(copy, text.size());
    return {copy, text.size()};
  }

  // Room for the caller to fill.
  [[nodiscard]] char* take(std::size_t size) {
    if (blocks_.empty() || left_ < size) {
      left_ = std::max(size, kBlockBytes);
      next_ = blocks_.emplace_back(static_cast<char*>(operator new(left_))).get();
    }
    left_ -= size;
    return std::exchange(next_, next_ + size);
  }

  // It keeps a block, as some callers clear it for every record.
  void clear() {
    if (blocks_.empty()) return;
    blocks_.resize(1);
    next_ = blocks_.front().get();
    left_ = kBlockBytes;
  }

 private:
  struct Release {
    void operator()(char* block) const { operator delete(block); }
  };
  static constexpr std::size_t kBlockBytes = std::size_t{32} << 10;

  std::vector<std::unique_ptr<char, Release>> blocks_;
  char* next_ = nullptr;
  std::size_t left_ = 0;
};

}  // namespace tidemark
