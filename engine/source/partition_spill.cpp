#include "engine/source/partition_spill.h"

#include <algorithm>

#include "engine/source/spilled_records.h"

namespace tidemark {
namespace {

constexpr std::size_t kPartitionBlockBytes = std::size_t{128} << 10;
constexpr std::size_t kMostBytesFilling = std::size_t{32} << 20;

void readSpilled(std::string_view block, PartitionId partition, std::vector<RawRecord>& into) {
  while (!block.empty()) {
    const TimedRecord spilled = takeSpilled(block);
    RawRecord& raw = into.emplace_back(spilled.raw);
    raw.partition = partition;
    raw.timestamp = ifReadable(spilled.time);
  }
}

}  // namespace

void PartitionSpill::add(const RawRecord& raw) {
  Spilled& spilled = spilled_[raw.partition];
  spilled.leastOffset =
      spilled.filling.empty() ? raw.offset : std::min(spilled.leastOffset, raw.offset);
  const std::size_t before = spilled.filling.size();
  appendSpilled(spilled.filling, {raw.timestamp.value_or(kDistantPast), raw});
  bytesFilling_ += spilled.filling.size() - before;
  ++added_;
  if (spilled.filling.size() >= kPartitionBlockBytes) write(spilled);
  if (bytesFilling_ < kMostBytesFilling) return;
  for (auto& [partition, each] : spilled_) write(each);
}

std::vector<PartitionId> PartitionSpill::finish() {
  std::vector<PartitionId> partitions;
  for (auto& [partition, spilled] : spilled_) {
    write(spilled);
    std::ranges::sort(spilled.blocks, std::greater(),
                      [](const Block& block) { return std::pair(block.leastOffset, block.place); });
    partitions.push_back(partition);
  }
  return partitions;
}

// Blocks overlap where dumps were joined, or saved newest first.
std::unique_ptr<Batch> PartitionSpill::take(PartitionId partition) {
  Spilled& spilled = spilled_.at(partition);
  auto batch = std::make_unique<Batch>();
  std::string block;
  while (batch->raw.empty()) {
    if (spilled.blocks.empty()) return nullptr;
    file_.read(spilled.blocks.back().place, block);
    spilled.blocks.pop_back();
    std::vector<RawRecord>& raw = spilled.waiting.raw;
    readSpilled(block, partition, raw);
    std::ranges::stable_sort(raw, {}, &RawRecord::offset);
    const auto later = spilled.blocks.empty()
                           ? raw.end()
                           : std::ranges::upper_bound(raw, spilled.blocks.back().leastOffset, {},
                                                      &RawRecord::offset);
    batch->raw.assign(raw.begin(), later);
    gatherBytes(*batch);
    raw.erase(raw.begin(), later);
    gatherBytes(spilled.waiting);
  }
  taken_ += std::ssize(batch->raw);
  return batch;
}

double PartitionSpill::fractionTaken() const {
  return static_cast<double>(taken_) / static_cast<double>(std::max<std::int64_t>(added_, 1));
}

void PartitionSpill::write(Spilled& spilled) {
  if (spilled.filling.empty()) return;
  spilled.blocks.push_back({spilled.leastOffset, file_.size()});
  file_.append(spilled.filling);
  bytesFilling_ -= spilled.filling.size();
  std::string().swap(spilled.filling);
}

}  // namespace tidemark
