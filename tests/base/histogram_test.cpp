#include "engine/base/histogram.h"

#include <gmock/gmock.h>

#include <algorithm>

#include "tests/support/property.h"

namespace tidemark::test {
namespace {

// From milliseconds to decades.
std::vector<Duration> anyDurations() {
  std::vector<Duration> values(anyIn(1, 100));
  for (Duration& value : values) value = Duration(anyIn(0, std::int64_t{1} << anyIn(1, 41)));
  return values;
}

Histogram histogramOf(const std::vector<Duration>& values) {
  Histogram histogram;
  for (const Duration value : values) histogram.add(value);
  return histogram;
}

TEST(Histogram, NothingAndNegativeValuesAreZero) {
  EXPECT_EQ(Histogram().percentile(99), Duration());
  EXPECT_EQ(histogramOf({Duration(-5)}).percentile(99), Duration());
}

TEST(Histogram, PercentilesAreWithinOnePercent) {
  checkProperty(200, [] {
    std::vector<Duration> values = anyDurations();
    const Histogram histogram = histogramOf(values);
    std::ranges::sort(values);
    for (const int percent : {1, 50, 95, 99, 100}) {
      const Duration exact = values[(values.size() * percent + 99) / 100 - 1];
      RC_ASSERT(std::chrono::abs(histogram.percentile(percent) - exact) * 100 <= exact);
    }
  });
}

TEST(Histogram, MergingAndStoringLoseNothing) {
  checkProperty(100, [] {
    std::vector<Duration> values = anyDurations();
    const std::vector<Duration> more = anyDurations();
    Histogram merged = Histogram::fromBytes(histogramOf(values).toBytes());
    merged.merge(histogramOf(more));
    values.insert(values.end(), more.begin(), more.end());
    RC_ASSERT(merged.toBytes() == histogramOf(values).toBytes());
  });
}

}  // namespace
}  // namespace tidemark::test
