#include "engine/demo/traffic.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "engine/base/hash.h"

namespace tidemark::test {
namespace {

using namespace std::chrono_literals;

std::string recordingOf(const TrafficSettings& settings) {
  std::ostringstream out;
  writeTraffic(out, settings);
  return out.str();
}

// The docs quote figures of the example, so it must not drift or differ between machines.
TEST(Traffic, ASeedAlwaysGivesTheSameBytes) {
  EXPECT_EQ(hash64(recordingOf({.records = 5000})), 3382510685390075061U);
  EXPECT_NE(recordingOf({.records = 50, .seed = 2}), recordingOf({.records = 50}));
}

TEST(Traffic, HasExactlyTheRecordsAskedFor) {
  for (const std::int64_t records : {1, 2, 3000}) {
    EXPECT_EQ(std::ranges::count(recordingOf({.records = records}), '\n'), records);
  }
}

TEST(Traffic, ComesInArrivalOrderOverAboutItsSpan) {
  const TrafficSettings settings{.records = 20'000, .span = 10h};
  Traffic traffic(settings);
  Time clock = settings.start;
  for (std::int64_t index = 0; index < settings.records; ++index) {
    const Time arrival = traffic.next().arrivesAt;
    ASSERT_GE(arrival, clock);
    clock = arrival;
  }
  EXPECT_LT(std::chrono::abs(clock - settings.start - settings.span), 10min);
}

TEST(Traffic, WithoutIncidentsARepeatedIdIsAFaithfulRetry) {
  Traffic traffic({.records = 30'000, .incidents = false});
  std::map<std::uint64_t, MadeOrder> firsts;
  for (int index = 0; index < 30'000; ++index) {
    const MadeOrder order = traffic.next();
    const MadeOrder& first = firsts.try_emplace(order.id, order).first->second;
    ASSERT_EQ(std::tie(order.placedAt, order.cents), std::tie(first.placedAt, first.cents));
    ASSERT_FALSE(order.versionTwo || order.amountLost || order.placedAt > order.arrivesAt);
  }
  EXPECT_NEAR(static_cast<double>(firsts.size()), 29'700, 100);
}

}  // namespace
}  // namespace tidemark::test
