#include "engine/source/partition_spill.h"

#include <algorithm>

#include "engine/source/spilled_records.h"

namespace tidemark {
namespace {

constexpr std::size_t kPileBlockBytes = std::size_t{128} << 10;
constexpr std::size_t kMostBytesFilling = std::size_t{32} << 20;

void readPiled(std::string_view block, PartitionId partition, std::vector<RawRecord>& into) {
  while (!block.empty()) {
    const TimedRecord piled = takeSpilled(block);
    RawRecord& raw = into.emplace_back(piled.raw);
    raw.partition = partition;
    raw.timestamp = ifReadable(piled.time);
  }
}

}  // namespace

void PartitionPiles::add(const RawRecord& raw) {
  Pile& pile = piles_[raw.partition];
  pile.leastOffset = pile.filling.empty() ? raw.offset : std::min(pile.leastOffset, raw.offset);
  const std::size_t before = pile.filling.size();
  appendSpilled(pile.filling, {raw.timestamp.value_or(kDistantPast), raw});
  bytesFilling_ += pile.filling.size() - before;
  ++added_;
  if (pile.filling.size() >= kPileBlockBytes) write(pile);
  if (bytesFilling_ < kMostBytesFilling) return;
  for (auto& [partition, each] : piles_) write(each);
}

std::vector<PartitionId> PartitionPiles::finish() {
  std::vector<PartitionId> partitions;
  for (auto& [partition, pile] : piles_) {
    write(pile);
    std::ranges::sort(pile.blocks, std::greater(),
                      [](const Block& block) { return std::pair(block.leastOffset, block.place); });
    partitions.push_back(partition);
  }
  return partitions;
}

// Blocks overlap where dumps were joined, or saved newest first.
std::unique_ptr<Batch> PartitionPiles::take(PartitionId partition) {
  Pile& pile = piles_.at(partition);
  auto batch = std::make_unique<Batch>();
  std::string block;
  while (batch->raw.empty()) {
    if (pile.blocks.empty()) return nullptr;
    file_.read(pile.blocks.back().place, block);
    pile.blocks.pop_back();
    std::vector<RawRecord>& raw = pile.waiting.raw;
    readPiled(block, partition, raw);
    std::ranges::stable_sort(raw, {}, &RawRecord::offset);
    const auto later =
        pile.blocks.empty()
            ? raw.end()
            : std::ranges::upper_bound(raw, pile.blocks.back().leastOffset, {}, &RawRecord::offset);
    batch->raw.assign(raw.begin(), later);
    gatherBytes(*batch);
    raw.erase(raw.begin(), later);
    gatherBytes(pile.waiting);
  }
  taken_ += std::ssize(batch->raw);
  return batch;
}

double PartitionPiles::fractionTaken() const {
  return static_cast<double>(taken_) / static_cast<double>(std::max<std::int64_t>(added_, 1));
}

void PartitionPiles::write(Pile& pile) {
  if (pile.filling.empty()) return;
  pile.blocks.push_back({pile.leastOffset, file_.size()});
  file_.append(pile.filling);
  bytesFilling_ -= pile.filling.size();
  std::string().swap(pile.filling);
}

}  // namespace tidemark
