#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engine/base/time.h"

namespace tidemark {

// Durations in buckets narrow enough for percentiles within 1%. Unlike percentiles, these merge.
class Histogram {
 public:
  void add(Duration value, std::int64_t times = 1) {
    const std::size_t bucket = bucketOf(value);
    if (bucket >= counts_.size()) counts_.resize(bucket + 1);
    counts_[bucket] += times;
  }
  void merge(const Histogram& other);

  [[nodiscard]] bool empty() const { return counts_.empty(); }
  // `percent` is 0 to 100. Zero if the histogram is empty.
  [[nodiscard]] Duration percentile(double percent) const;
  // The middle of each bucket in use, and its count.
  [[nodiscard]] std::vector<std::pair<Duration, std::int64_t>> buckets() const;

  // Only the buckets in use.
  [[nodiscard]] std::string toBytes() const;
  [[nodiscard]] static Histogram fromBytes(std::string_view bytes);

 private:
  static constexpr int kBucketBits = 6;  // 64 buckets for each doubling

  static std::size_t bucketOf(Duration value) {
    const auto millis = static_cast<std::uint64_t>(std::max<std::int64_t>(value.count(), 0));
    const int shift = std::max(static_cast<int>(std::bit_width(millis)) - kBucketBits - 1, 0);
    return (static_cast<std::size_t>(shift) << kBucketBits) + (millis >> shift);
  }
  static Duration middleOf(std::size_t bucket);

  std::vector<std::int64_t> counts_;
};

}  // namespace tidemark
