#pragma once

#include <bit>
#include <cstdint>
#include <random>

#include "engine/base/time.h"

namespace tidemark {

// The standard fixes what its engines give but not its distributions. These use only integers, so
// a seed gives the same numbers on every machine.
class Random {
 public:
  explicit Random(std::uint64_t seed) : bits_(seed) {}

  [[nodiscard]] std::int64_t below(std::int64_t limit) {
    return static_cast<std::int64_t>(bits_() % static_cast<std::uint64_t>(limit));
  }
  [[nodiscard]] bool oneIn(std::int64_t count) { return below(count) == 0; }
  [[nodiscard]] Duration within(Duration limit) { return Duration(below(limit.count() + 1)); }

  // Close to exponential: the chance halves with each multiple of `median`.
  [[nodiscard]] std::int64_t tailed(std::int64_t median) {
    const int halvings = std::countl_zero(bits_());
    return halvings * median + below(median);
  }
  [[nodiscard]] Duration tailed(Duration median) { return Duration(tailed(median.count())); }

 private:
  std::mt19937_64 bits_;
};

}  // namespace tidemark
