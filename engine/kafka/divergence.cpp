#include "engine/kafka/divergence.h"

#include <algorithm>
#include <vector>

#include "engine/base/text.h"

namespace tidemark {
namespace {

struct Comparison {
  std::optional<RecordPrint> lastSame;
  std::optional<std::int64_t> differsAt;
};

// The fetch begins at the first record of `tail`.
Comparison compare(Fetcher& fetcher, PartitionId partition, std::span<const RecordPrint> tail,
                   std::int64_t end, const std::atomic<bool>& stop) {
  constexpr std::chrono::seconds kLongestSilence(30);
  Comparison found;
  for (auto heardAt = std::chrono::steady_clock::now(); fetcher.reached(partition) < end;) {
    if (stop) throw Cancelled();
    const std::unique_ptr<Batch> chunk = fetcher.fetch(partition, end, Duration(100));
    if (!chunk) {
      if (std::chrono::steady_clock::now() - heardAt < kLongestSilence) continue;
      throw FetchReset("Partition {} gives no records to compare with the store's.", partition);
    }
    heardAt = std::chrono::steady_clock::now();
    for (const RawRecord& raw : chunk->raw) {
      const auto stored = std::ranges::lower_bound(tail, raw.offset, {}, &RecordPrint::offset);
      if (stored == tail.end() || stored->offset != raw.offset) continue;
      if (stored->contradicts(raw)) return {found.lastSame, raw.offset};
      found.lastSame = *stored;
    }
  }
  return found;
}

}  // namespace

std::string moveToDivergence(TopicLink& link, const OffsetPoll& poll, PartitionTails tails,
                             TopicPosition& position, const std::atomic<bool>& stop) {
  Fetcher& fetcher = link.fetcher();
  fetcher.stopAll();
  fetcher.learnPartitions(poll.shape);
  TopicPosition moved{.topic = position.topic};
  std::vector<std::string> places;
  bool anySame = false;
  for (PartitionId partition = 0; partition < std::ssize(poll.extents); ++partition) {
    const Extent& extent = poll.extents[partition];
    PartitionMark& mark = moved.mark(partition) = position.mark(partition);
    std::vector<RecordPrint>& tail = tails[partition];
    if (mark.last() && (tail.empty() || tail.back().offset < mark.lastOffset()))
      tail.push_back(*mark.last());
    std::erase_if(tail, [&](const RecordPrint& one) {
      return one.offset < extent.first || one.offset >= extent.stable || !mark.holds(one.offset);
    });
    fetcher.startNext(tail.empty() ? extent.stable : tail.front().offset);
    const Comparison found = tail.empty()
                                 ? Comparison()
                                 : compare(fetcher, partition, tail, tail.back().offset + 1, stop);
    anySame |= found.lastSame.has_value();
    if (!found.differsAt && mark.next() <= extent.end) continue;
    const std::int64_t from =
        found.lastSame ? found.lastSame->offset + 1 : found.differsAt.value_or(extent.stable);
    mark.cutAt(from, found.lastSame);
    places.push_back(
        fmt::format("partition {} from offset {}", link.topics().nameOf(partition), from));
  }
  fetcher.stopAll();
  if (!anySame) {
    position.partitions.clear();
    return "It was made again, and is read from its beginning.";
  }
  position = std::move(moved);
  return places.empty() ? "Its other partitions are as they were."
                        : fmt::format("It is read again in {}.", inWords(places));
}

}  // namespace tidemark
