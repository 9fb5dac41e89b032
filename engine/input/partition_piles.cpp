#include "engine/input/partition_piles.h"

#include <algorithm>
#include <cstring>

#include "engine/input/unwrapped.h"

namespace tidemark {
namespace {

constexpr std::size_t kPileBlockBytes = std::size_t{128} << 10;
constexpr std::size_t kMostBytesFilling = std::size_t{32} << 20;

// Only the process that wrote these reads them, so they are stored as they lie in memory.
struct PiledHeader {
  std::int64_t offset;
  std::int64_t line;
  std::int64_t millis;
  std::uint32_t size;
  std::uint32_t defect;
};

void readPiled(std::string_view block, PartitionId partition, std::vector<RawRecord>& into) {
  while (!block.empty()) {
    PiledHeader header{};
    std::memcpy(&header, block.data(), sizeof header);
    into.push_back({block.substr(sizeof header, header.size), header.line, header.offset,
                    static_cast<Defect>(header.defect), partition,
                    ifReadable(fromMillis(header.millis))});
    block.remove_prefix(sizeof header + header.size);
  }
}

}  // namespace

void PartitionPiles::add(const RawRecord& raw) {
  Pile& pile = piles_[raw.partition];
  pile.leastOffset = pile.filling.empty() ? raw.offset : std::min(pile.leastOffset, raw.offset);
  const PiledHeader header{raw.offset, raw.line, toMillis(raw.timestamp.value_or(kDistantPast)),
                           static_cast<std::uint32_t>(raw.bytes.size()),
                           static_cast<std::uint32_t>(raw.defect)};
  pile.filling.append(reinterpret_cast<const char*>(&header), sizeof header).append(raw.bytes);
  bytesFilling_ += sizeof header + raw.bytes.size();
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
