#include "engine/source/partition_merge.h"

#include <gmock/gmock.h>

#include <random>
#include <span>

namespace tidemark::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;

constexpr Time kMergeDay = fromMillis(1'772'409'600'000);
constexpr Time kMergeReadAt = kMergeDay + 24h;

using Partitions = std::map<PartitionId, std::vector<RawRecord>>;
using Merged = std::tuple<PartitionId, std::int64_t, std::optional<Time>>;

std::vector<RawRecord> stamped(PartitionId partition, const std::vector<Duration>& times,
                               std::int64_t offset = 0) {
  std::vector<RawRecord> raws;
  raws.reserve(times.size());
  for (const Duration time : times) {
    raws.push_back(
        {.bytes = "{}", .offset = offset++, .partition = partition, .timestamp = kMergeDay + time});
  }
  return raws;
}

// A store, as far as the merge knows of one.
struct MergedStore {
  // Applies no more than `most` records.
  void read(const Partitions& partitions, std::size_t chunkSize, std::size_t most = SIZE_MAX) {
    const std::optional<Time> clock = records.empty() ? std::nullopt : std::get<2>(records.back());
    PartitionMerge merge({}, *TopicPosition::fromText(position), clock, 5min);
    std::map<PartitionId, std::span<const RawRecord>> left(partitions.begin(), partitions.end());
    for (const auto& [partition, raws] : left) merge.open(partition);
    while (const std::optional<PartitionId> wanted = merge.advance(kMergeReadAt)) {
      std::span<const RawRecord>& raws = left[*wanted];
      const auto chunk = std::make_shared<Batch>();
      for (; !raws.empty() && chunk->raw.size() < chunkSize; raws = raws.subspan(1)) {
        chunk->raw.push_back(raws.front());
        chunk->records.emplace_back();
      }
      merge.add(chunk);
      if (raws.empty()) merge.close(*wanted);
    }
    const Delivery delivery = merge.take();
    const Batch* batch = delivery.batch.get();
    const std::size_t count = std::min(most, batch->raw.size());
    for (std::size_t at = 0; at < count; ++at) {
      records.emplace_back(batch->raw[at].partition, batch->raw[at].offset,
                           batch->records[at].arrival);
    }
    position = delivery.positionAfter(count);
  }

  std::vector<Merged> records;
  std::string position = TopicPosition().toText();
};

TEST(PartitionMerge, GoesByArrivalAndKeepsEachPartitionsOrder) {
  MergedStore store;
  store.read({{0, stamped(0, {2s, 1s, 5s})}, {1, stamped(1, {2s, 3s})}}, 1);
  EXPECT_THAT(store.records, ElementsAre(Merged(0, 0, kMergeDay + 2s), Merged(0, 1, kMergeDay + 2s),
                                         Merged(1, 0, kMergeDay + 2s), Merged(1, 1, kMergeDay + 3s),
                                         Merged(0, 2, kMergeDay + 5s)));
}

TEST(PartitionMerge, ATimeIsWildOnlyOnTheWordOfSixteenOrOfTheTimeOfReading) {
  const auto arrivalOfSecond = [](Duration time, int followers) {
    std::vector<Duration> times{0s, time};
    times.resize(2 + followers, 1s);
    MergedStore store;
    store.read({{0, stamped(0, times)}}, 3);
    return *std::get<2>(store.records.at(1)) - kMergeDay;
  };
  EXPECT_EQ(arrivalOfSecond(1h, 16), 0s);
  EXPECT_EQ(arrivalOfSecond(1h, 15), 1h);
  EXPECT_EQ(arrivalOfSecond(5min + 1s, 16), 5min + 1s);
  EXPECT_EQ(arrivalOfSecond(24h + 5min, 0), 24h + 5min);
  EXPECT_EQ(arrivalOfSecond(24h + 6min, 0), 0s);
}

TEST(PartitionMerge, DumpsMayComeInAnyOrderAndOverlap) {
  MergedStore store;
  const std::vector<RawRecord> all = stamped(0, std::vector<Duration>(9, 1s));
  for (const auto& [from, to] : {std::pair(0, 2), {6, 9}, {1, 8}}) {
    store.read({{0, {all.begin() + from, all.begin() + to}}}, 2);
  }
  std::vector<std::int64_t> offsets;
  offsets.reserve(store.records.size());
  for (const Merged& record : store.records) offsets.push_back(std::get<1>(record));
  EXPECT_THAT(offsets, ElementsAre(0, 1, 6, 7, 8, 2, 3, 4, 5));
}

TEST(PartitionMerge, AnotherRecordUnderAStoredOffsetIsRefused) {
  MergedStore store;
  store.read({{0, stamped(0, {1s, 2s})}}, 5);
  EXPECT_THROW(store.read({{0, stamped(0, {7s, 8s, 9s})}}, 5), TopicReplaced);
}

TEST(PartitionMerge, NeitherChunksNorRestartsChangeTheOutcome) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    std::mt19937 random(seed);
    Partitions partitions;
    std::size_t total = 0;
    for (PartitionId partition = 0; partition < 3; ++partition) {
      std::vector<Duration> times(random() % 60);
      Duration time{};
      for (Duration& one : times) {
        time += random() % 20 == 0 ? 20min : Duration(random() % 3 * 1000);
        one = time + (random() % 15 == 0 ? std::chrono::hours(random() % 40) - 5h : 0h);
      }
      partitions[partition] = stamped(partition, times);
      for (RawRecord& raw : partitions[partition]) {
        raw.offset *= 2;
        if (random() % 10 == 0) raw.timestamp.reset();
      }
      total += times.size();
    }
    MergedStore whole;
    whole.read(partitions, SIZE_MAX);
    MergedStore pieces;
    while (pieces.records.size() < total) pieces.read(partitions, 1 + random() % 5, random() % 30);
    EXPECT_EQ(whole.records.size(), total);
    EXPECT_EQ(pieces.records, whole.records) << "seed " << seed;
  }
}

}  // namespace
}  // namespace tidemark::test
