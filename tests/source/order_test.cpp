#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <random>

#include "engine/source/external_sort.h"
#include "tests/support/input/reading.h"
#include "tests/support/property.h"

namespace tidemark::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::int64_t kCenturies = 10'000'000'000;

std::string ordersAt(std::int64_t from, std::int64_t step, int count) {
  std::string lines;
  for (int i = 0; i < count; ++i) lines += order(std::to_string(i), from + (i * step));
  return lines;
}

TEST(ReplayOrder, FollowsArrivalsAndKeepsTiesInLineOrder) {
  const auto records =
      Reading().run("junk\n" + order("a", 0, 30) + "junk\n" + order("b", 20) + order("c", 0, 10) +
                    order("d", kCenturies) + order("e", 0, 30));
  EXPECT_THAT(idsOf(records), ElementsAre("", "c", "d", "b", "a", "", "e"));
  EXPECT_THAT(arrivalsOf(records), ElementsAre(std::nullopt, 10, 10, 20, 30, 30, 30));
}

TEST(ReplayOrder, IsNotMisledByTextThatLooksLikeAnArrival) {
  for (const char* decoy :
       {R"({"meta":{"arrival_time":1772445699},)", R"({"old_arrival_time":1772445699,)",
        R"({"a\"arrival_time":1772445699,)",
        R"({"\u0061rrival_time":1772445610,"arrival_time":1772445699,)"}) {
    const auto records = Reading().run(order("a", 0, 20) + decoy + order("b", 0, 10).substr(1));
    EXPECT_THAT(idsOf(records), ElementsAre("b", "a")) << decoy;
  }
  const auto records = Reading().run(order("a", 20) + "{\"arrival_time\":1,\n" + order("b", 10));
  EXPECT_THAT(idsOf(records), ElementsAre("a", "", "b"));
}

TEST(ReplayOrder, OneArrivalTimeFarDownTheFileCounts) {
  const auto records =
      Reading().run(ordersAt(0, 1, 30'000) + order("late", 0, 50'000) + order("early", -5));
  EXPECT_EQ(records.front().id, "early");
  EXPECT_EQ(records.back().id, "late");
}

TEST(ReplayOrder, WithoutArrivalTimesIsLineOrderUnlessAsked) {
  const std::string lines = order("a", 20) + order("b", 10) + order("c", 30);
  EXPECT_THAT(arrivalsOf(Reading().run(lines)), ElementsAre(20, 20, 30));
  EXPECT_THAT(idsOf(Reading({"source.order=event_time"}).run(lines)), ElementsAre("b", "a", "c"));
}

TEST(ReplayOrder, NewestFirstTakesTwentyTimesThatFallAndNeverRise) {
  Reading reading;
  EXPECT_EQ(reading.run(ordersAt(0, -1, 20)).front().id, "19");
  EXPECT_THAT(reading.notices, ElementsAre(HasSubstr("newest first")));
  EXPECT_EQ(Reading().run(ordersAt(0, -1, 19)).front().id, "0");
  EXPECT_EQ(Reading().run(ordersAt(0, -1, 999) + order("up", 0)).front().id, "0");
  EXPECT_EQ(Reading().run(ordersAt(0, -1, 1000) + order("up", 0)).front().id, "999");
}

TEST(WildTimes, TakeSixteenLaterTimesToTell) {
  const std::string start = order("a", 0) + order("typo", 9000);
  EXPECT_EQ(Reading().run(start + ordersAt(1, 1, 16))[1].arrival, 0);
  EXPECT_EQ(Reading().run(start + ordersAt(1, 1, 15))[1].arrival, 9000);
  EXPECT_EQ(Reading().run(start + ordersAt(1, 1, 15) + order("b", 8700))[1].arrival, 9000);
  EXPECT_EQ(Reading().run(start + ordersAt(1, 1, 15) + order("b", 8699))[1].arrival, 0);
  EXPECT_EQ(Reading().run(order("a", 0) + order("b", kCenturies))[1].arrival, 0);
}

TEST(WildTimes, AreJudgedAcrossBatches) {
  std::string junk;
  for (std::size_t i = 0; i < kBatchRecords * 2; ++i) junk += "x\n";
  const auto records =
      Reading().run(order("a", 0) + order("typo", 9000) + junk + ordersAt(1, 1, 16));
  EXPECT_EQ(records[1].arrival, 0);
}

TEST(WildTimes, AreMeasuredFromTheClockOfTheStore) {
  const std::string next = order("first", 9000) + ordersAt(1, 1, 16);
  EXPECT_EQ(Reading().run(next)[0].arrival, std::nullopt);
  Reading reading;
  reading.run(order("a", 8800));
  EXPECT_EQ(reading.run(next)[0].arrival, 9000);
}

struct Drawn {
  std::optional<std::int64_t> time;  // a line of junk has none
  std::optional<std::int64_t> arrival;
};

// The rules once more, with the whole file in hand. Gives each line number and its arrival.
auto naiveReplay(const std::vector<Drawn>& lines) {
  const bool timed = std::ranges::any_of(lines, [](const Drawn& line) { return !!line.arrival; });
  std::vector<std::pair<std::int64_t, std::optional<std::int64_t>>> replay;
  std::optional<std::int64_t> before;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    std::optional<std::int64_t> greatest = before;
    int after = 0;
    for (std::size_t j = i + 1; j < lines.size() && after < 16; ++j) {
      after += lines[j].time ? 1 : 0;
      greatest = std::max(greatest, lines[j].time);
    }
    const auto& [time, arrival] = lines[i];
    if (arrival) {
      before = arrival;
    } else if (time && *time < kCenturies && (timed || after < 16 || *time <= *greatest + 300)) {
      before = timed ? time : std::max(before, time);
    }
    replay.emplace_back(i + 1, before);
  }
  std::ranges::sort(replay, {},
                    [](const auto& entry) { return std::pair(entry.second, entry.first); });
  return replay;
}

std::vector<Drawn> drawLines(std::mt19937& random) {
  const auto oneIn = [&](unsigned odds) { return random() % odds == 0; };
  const bool timed = oneIn(2);
  const bool tidy = oneIn(2);
  std::vector<Drawn> lines{{-10}, {-5}};
  for (std::int64_t now = 0; now < 3000; now += oneIn(2) ? 0 : 50) {
    Drawn& line = lines.emplace_back(Drawn{now - static_cast<std::int64_t>(random() % 400)});
    if (timed && (tidy || !oneIn(9))) line.arrival = tidy || !oneIn(9) ? now : now / 2;
    if (oneIn(15)) line.time = oneIn(3) ? kCenturies : now + 900;
    if (oneIn(15)) line = {};
  }
  return lines;
}

TEST(ReplayOrder, MatchesANaiveReplayWhereverRunsAreKilled) {
  checkProperty(40, [](std::uint32_t seed) {
    std::mt19937 random(seed);
    const std::vector<Drawn> lines = drawLines(random);
    std::string content;
    for (const Drawn& line : lines) {
      std::string text = line.time ? order("a", *line.time, line.arrival) : "junk\n";
      // Long lines put the ends of batches in many places.
      if (random() % 20 == 0) text.insert(1, random() % (kBatchBytes / 2), ' ');
      content += text;
    }
    if (random() % 4 == 0) content = gzipped(content);
    Reading reading;
    decltype(naiveReplay(lines)) replay;
    for (std::vector<Seen> part; !(part = reading.run(content, 1 + (random() % 90))).empty();) {
      for (const Seen& seen : part) replay.emplace_back(seen.line, seen.arrival);
    }
    RC_ASSERT(replay == naiveReplay(lines));
  });
}

TEST(Sorting, MergesInSeveralPassesWhenMemoryIsShortAndLeavesNoFile) {
  const Scratch scratch;
  const StopFlag stop = false;
  ExternalSort sort(scratch.path(), stop, 16'384);
  std::mt19937 random(1);
  std::vector<std::pair<Time, std::string>> expected;
  for (std::int64_t line = 1; line <= 3000; ++line) {
    const auto& [time, text] = expected.emplace_back(
        fromMillis(static_cast<std::int64_t>(random() % 100)), fmt::format("{:0500}", line));
    Batch batch{.bytes = text};
    batch.raw = {{batch.bytes, line, line * 501}};
    sort.add(batch, {&time, 1});
  }
  sort.finish();
  EXPECT_TRUE(std::filesystem::is_empty(scratch.path()));

  decltype(expected) sorted;
  Batch batch;
  for (std::vector<Time> times; sort.take(batch, times) != Flow::Ended;) {
    for (std::size_t i = 0; i < times.size(); ++i)
      sorted.emplace_back(times[i], batch.raw[i].bytes);
  }
  std::ranges::sort(expected);
  EXPECT_TRUE(sorted == expected);
}

TEST(ImpossibleArrivals, CountAsAbsentUnlessMostAreAhead) {
  constexpr std::int64_t kCentury = std::int64_t{100} * 365 * 86'400;
  constexpr std::int64_t kEpoch = -1'772'445'600;
  EXPECT_THAT(
      arrivalsOf(Reading().run(order("a", 0, 1) + order("b", 1, kCentury) + order("c", 2, 3) +
                               order("d", 3, kEpoch) + order("e", 4, 5))),
      testing::Each(testing::AnyOf(
          std::nullopt, testing::Optional(testing::AllOf(testing::Ge(1), testing::Le(5))))));
  EXPECT_THAT(arrivalsOf(Reading().run(order("a", kCentury, kCentury) +
                                       order("b", kCentury, kCentury + 1))),
              testing::ElementsAre(kCentury, kCentury + 1));
}

}  // namespace
}  // namespace tidemark::test
