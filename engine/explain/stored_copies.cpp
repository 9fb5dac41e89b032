#include "engine/explain/stored_copies.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <unordered_map>

#include "engine/config/topic_list.h"
#include "engine/store/catalog.h"
#include "engine/store/journal.h"

namespace tidemark {

StoredCopies findStoredCopies(Database& db, const Batch& batch, const std::set<SourceId>& except) {
  std::unordered_map<std::string_view, std::int64_t> sought;
  std::set<Time> slices;
  for (std::size_t at = 0; at < batch.raw.size(); ++at) {
    ++sought[batch.raw[at].bytes];
    const Record& record = batch.records[at];
    if (!record.eventTime) continue;
    slices.insert(alignDown(*record.eventTime, kJournalSlice));
    slices.insert(alignDown(*record.eventTime + record.eventRepeat, kJournalSlice));
  }
  std::set<BlockId> blocks;
  for (const Time slice : slices) {
    for (const BlockId id : blocksWithEventsIn(db, {slice, slice + kJournalSlice}))
      blocks.insert(id);
  }

  StoredCopies copies;
  std::map<SourceId, std::int64_t> bySource;
  Block block;
  for (const BlockId id : blocks) {
    readBlock(db, id, block);
    if (except.contains(block.header.source)) continue;
    for (const RawRecord& raw : block.raw) {
      const auto found = sought.extract(raw.bytes);
      if (!found) continue;
      copies.count += found.mapped();
      bySource[block.header.source] += found.mapped();
    }
    if (sought.empty()) break;
  }
  const auto most =
      std::ranges::max_element(bySource, {}, [](const auto& one) { return one.second; });
  if (most != bySource.end()) copies.source = sourceInfo(db, most->first).name;
  return copies;
}

PartitionTails readPartitionTails(Database& db, const std::string& topic, PartitionId partitions) {
  constexpr std::size_t kMostPrints = 4'000'000;
  const TopicList wanted(topic);
  std::map<SourceId, TopicList> sources;
  for (const StoredSource& source : storedSources(db)) {
    const std::optional<TopicPosition> position = TopicPosition::fromText(source.position);
    if (position) sources.emplace(source.info.id, position->topic);
  }
  PartitionTails tails;
  const std::size_t mostEach = kMostPrints / std::max(partitions, 1);
  std::size_t looked = 0;
  Block block;
  const std::vector<BlockId> blocks = allBlocks(db);
  for (auto id = blocks.rbegin(); id != blocks.rend() && looked < 10 * kMostPrints; ++id) {
    readBlock(db, *id, block);
    if (!sources.contains(block.header.source)) continue;
    looked += block.raw.size();
    for (const RawRecord& raw : std::views::reverse(block.raw)) {
      const TopicList& read = sources.at(block.header.source);
      const std::optional<PartitionId> index = wanted.indexOf(read.topicOf(raw.partition));
      if (!index || raw.continuesMessage) continue;
      std::vector<RecordPrint>& tail =
          tails[wanted.numberOf(*index, read.partitionOf(raw.partition))];
      // An offset that comes again is of the topic as it was before an earlier loss.
      if (tail.size() < mostEach && (tail.empty() || raw.offset < tail.back().offset))
        tail.push_back(RecordPrint::of(raw));
    }
  }
  for (auto& [partition, tail] : tails) std::ranges::reverse(tail);
  return tails;
}

}  // namespace tidemark
