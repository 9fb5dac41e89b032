#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <tuple>
#include <vector>

#include "engine/base/time.h"

namespace tidemark {

// Stands for an item of a list that is to be sorted by a time and then by a key. It holds the key's
// first bytes as numbers, so that comparing two seldom has to fetch their keys from memory.
struct KeyOrder {
  KeyOrder(Time ofItem, std::string_view key, std::uint32_t inList) : time(ofItem), index(inList) {
    std::array<std::uint64_t, 2> words{};
    key.copy(reinterpret_cast<char*>(words.data()), sizeof words);
    head = __builtin_bswap64(words[0]);
    next = __builtin_bswap64(words[1]);
  }

  Time time;
  std::uint64_t head = 0;
  std::uint64_t next = 0;
  std::uint32_t index;
};

// `keyAt` gives the key of the item with an index.
template <class KeyAt>
void sortByTimeAndKey(std::vector<KeyOrder>& items, const KeyAt& keyAt) {
  std::ranges::sort(items, [&](const KeyOrder& a, const KeyOrder& b) {
    if (a.time != b.time) return a.time < b.time;
    if (a.head != b.head) return a.head < b.head;
    return a.next != b.next ? a.next < b.next : keyAt(a.index) < keyAt(b.index);
  });
}

}  // namespace tidemark
