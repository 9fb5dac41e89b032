#include "engine/base/histogram.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/base/packing.h"

namespace tidemark {

void Histogram::merge(const Histogram& other) {
  if (other.counts_.size() > counts_.size()) counts_.resize(other.counts_.size());
  for (std::size_t bucket = 0; bucket < other.counts_.size(); ++bucket) {
    counts_[bucket] += other.counts_[bucket];
  }
}

Duration Histogram::percentile(double percent) const {
  const auto total = std::accumulate(counts_.begin(), counts_.end(), std::int64_t{0});
  const double rank = std::ceil(static_cast<double>(total) * percent / 100);
  auto left = std::max<std::int64_t>(static_cast<std::int64_t>(rank), 1);
  for (std::size_t bucket = 0; bucket < counts_.size(); ++bucket) {
    left -= counts_[bucket];
    if (left <= 0) return middleOf(bucket);
  }
  return {};
}

std::vector<std::pair<Duration, std::int64_t>> Histogram::buckets() const {
  std::vector<std::pair<Duration, std::int64_t>> used;
  for (std::size_t bucket = 0; bucket < counts_.size(); ++bucket) {
    if (counts_[bucket] > 0) used.emplace_back(middleOf(bucket), counts_[bucket]);
  }
  return used;
}

Duration Histogram::middleOf(std::size_t bucket) {
  const int shift = std::max(static_cast<int>(bucket >> kBucketBits) - 1, 0);
  const auto lowest = static_cast<std::int64_t>(bucket) - (std::int64_t{shift} << kBucketBits);
  return Duration((lowest << shift) + (std::int64_t{1} << shift) / 2);
}

std::string Histogram::toBytes() const {
  Packer out;
  out.putUnsigned(counts_.size() - std::ranges::count(counts_, 0));
  std::size_t previous = 0;
  for (std::size_t bucket = 0; bucket < counts_.size(); ++bucket) {
    if (counts_[bucket] == 0) continue;
    out.putUnsigned(bucket - previous);
    out.putUnsigned(counts_[bucket]);
    previous = bucket;
  }
  return out.take();
}

Histogram Histogram::fromBytes(std::string_view bytes) {
  Histogram read;
  Unpacker in(bytes);
  std::size_t bucket = 0;
  for (std::size_t left = in.getSize(); left > 0; --left) {
    bucket = std::min(bucket + in.getUnsigned(), bucketOf(Duration::max()));
    read.counts_.resize(bucket + 1);
    read.counts_[bucket] = static_cast<std::int64_t>(in.getUnsigned());
  }
  return read;
}

}  // namespace tidemark
