#pragma once

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

namespace tidemark {

// The hash and the equality of short texts, a word at a time. Calling a library for either takes
// longer than the rest of a look-up.
struct ByShortText {
  using is_transparent = void;

  std::size_t operator()(std::string_view text) const {
    std::uint64_t hash = text.size();
    for (std::size_t at = 0; at < text.size(); at += kWord) {
      const __uint128_t product = __uint128_t{hash ^ wordOf(text, at)} * 0x9E37'79B9'7F4A'7C15;
      hash = static_cast<std::uint64_t>(product ^ (product >> 64));
    }
    return hash;
  }

  bool operator()(std::string_view a, std::string_view b) const {
    if (a.size() != b.size()) return false;
    for (std::size_t at = 0; at < a.size(); at += kWord) {
      if (wordOf(a, at) != wordOf(b, at)) return false;
    }
    return true;
  }

 private:
  static constexpr std::size_t kWord = sizeof(std::uint64_t);

  // The last word of a text may overlap the one before it.
  static std::uint64_t wordOf(std::string_view text, std::size_t at) {
    std::uint64_t word = 0;
    if (text.size() >= kWord) {
      std::memcpy(&word, text.data() + std::min(at, text.size() - kWord), kWord);
    } else {
      for (const char byte : text) word = word << 8 | static_cast<std::uint8_t>(byte);
    }
    return word;
  }
};

// Looked up by std::string_view, once or more for each record.
template <class Value>
using TextMap = absl::flat_hash_map<std::string, Value, ByShortText, ByShortText>;

}  // namespace tidemark
