#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>
#include <vector>

namespace tidemark {

// A stable sort by a number below 2^24, several times quicker than comparing. `scratch` is only
// memory to use.
template <class T, class NumberOf>
void sortBy24Bits(std::vector<T>& items, std::vector<T>& scratch, const NumberOf& numberOf) {
  constexpr int kDigitBits = 12;
  constexpr std::uint32_t kDigits = 1U << kDigitBits;
  if (items.size() < kDigits / 16) {
    std::ranges::stable_sort(items, {}, numberOf);
    return;
  }
  scratch.resize(items.size());
  for (const int shift : {0, kDigitBits}) {
    const auto digitOf = [&](const T& item) { return (numberOf(item) >> shift) % kDigits; };
    std::array<std::uint32_t, kDigits + 1> next{};
    for (const T& item : items) ++next[digitOf(item) + 1];
    std::partial_sum(next.begin(), next.end(), next.begin());
    for (const T& item : items) scratch[next[digitOf(item)]++] = item;
    items.swap(scratch);
  }
}

}  // namespace tidemark
