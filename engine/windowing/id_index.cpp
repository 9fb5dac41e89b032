#include "engine/windowing/id_index.h"

#include <algorithm>
#include <utility>

#include "engine/base/check.h"

namespace tidemark {

namespace {

// In percent of the slots. A fuller table is slow to search, and an emptier one wastes memory.
constexpr std::size_t kLeastLoad = 81;
constexpr std::size_t kLoadAfterGrowing = 82;
constexpr std::size_t kUsualLoad = 86;
constexpr std::size_t kMostLoad = 90;
// So that a small part need not grow every few percent.
constexpr std::size_t kSpareSlots = std::size_t{1} << 18;
constexpr std::size_t kIdsAhead = 16;

}  // namespace

// These loops have no branch, so that the compiler does several slots at once.
std::size_t IdIndex::Bucket::size() const {
  unsigned taken = 0;
  for (const Slot slot : slots) taken += slot != 0 ? 1 : 0;
  return taken;
}

bool IdIndex::Part::place(std::size_t shard, Slot slot) {
  for (std::size_t at = homeOf(slot), left = shardLength; left > 0; at = after(at), --left) {
    Bucket& bucket = buckets[shard * shardLength + at];
    if (bucket.isFull()) continue;
    bucket.slots[bucket.size()] = slot;
    return true;
  }
  return false;
}

// A search ends at the first bucket that is not full. So a later id that has passed the gap moves
// into it.
void IdIndex::Part::remove(std::size_t shard, Slot slot) {
  const std::span<Bucket> own = std::span(buckets).subspan(shard * shardLength, shardLength);
  const auto takeOut = [](Bucket& bucket, Slot* taken) {
    const Slot last = std::exchange(bucket.slots[bucket.size() - 1], 0);
    if (*taken != 0) *taken = last;
  };
  const auto stepsBetween = [this](std::size_t from, std::size_t to) {
    return to >= from ? to - from : to + shardLength - from;
  };

  std::size_t gap = homeOf(slot);
  for (std::size_t left = shardLength; std::ranges::count(own[gap].slots, slot) == 0;
       gap = after(gap)) {
    checkInvariant(own[gap].isFull() && --left > 0, "an id that is forgotten was remembered");
  }
  bool wasFull = own[gap].isFull();
  takeOut(own[gap], std::ranges::find(own[gap].slots, slot));
  for (std::size_t at = after(gap); wasFull && at != gap; at = after(at)) {
    wasFull = own[at].isFull();
    Slot* passed = std::ranges::find_if(own[at].slots, [&](Slot other) {
      return other != 0 && stepsBetween(homeOf(other), at) >= stepsBetween(gap, at);
    });
    if (passed == own[at].slots.end()) continue;
    own[gap].slots.back() = *passed;
    takeOut(own[at], passed);
    gap = at;
  }
}

void IdIndex::Part::resize(std::size_t slots) {
  Part resized{.shardLength = slots / kShards / kSlotsInBucket + 1, .size = size};
  resized.buckets.resize(resized.shardLength * kShards);
  for (std::size_t shard = 0; shard < kShards; ++shard) {
    const std::span<const Bucket> from =
        std::span(buckets).subspan(shard * shardLength, shardLength);
    std::size_t taken = 0;
    for (const Bucket& bucket : from) taken += bucket.size();
    if (taken > resized.shardLength * kSlotsInBucket)
      return resize(resized.capacity() + resized.capacity() / 8);
    resized.fill(shard, from);
  }
  *this = std::move(resized);
}

// As place() does, but counting a bucket's slots just after one was written would stall.
void IdIndex::Part::fill(std::size_t shard, std::span<const Bucket> from) {
  Bucket* const own = &buckets[shard * shardLength];
  std::vector<std::uint16_t> filled(shardLength);
  for (const Bucket& bucket : from) {
    for (const Slot slot : std::span(bucket.slots).first(bucket.size())) {
      std::size_t at = homeOf(slot);
      while (filled[at] == kSlotsInBucket) at = after(at);
      own[at].slots[filled[at]++] = slot;
    }
  }
}

// The ids are first piled up in their shards as they come. Each shard then fits the cache while its
// own are put into their places.
void IdIndex::load(std::int64_t expected, const std::function<void(const PrefixVisitor&)>& read) {
  std::vector<std::size_t> piled(parts_.size() * kShards);
  std::vector<std::pair<IdPrefix, Tag>> withoutRoom;
  for (Part& part : parts_) {
    if (expected >= std::ssize(piled)) part.resize(expected / parts_.size() * 100 / kUsualLoad);
  }
  read([&](Time windowEnd, std::span<const IdPrefix> ids) {
    const Tag tag = tagOf(windowEnd);
    for (const IdPrefix id : ids) {
      Part& part = parts_[partOf(id)];
      const std::size_t shard = shardOf(id);
      std::size_t& count = piled[partOf(id) * kShards + shard];
      if (count == part.shardLength * kSlotsInBucket) {
        withoutRoom.emplace_back(id, tag);
        continue;
      }
      Bucket* const bucket = &part.buckets[shard * part.shardLength + count / kSlotsInBucket];
      __builtin_prefetch(bucket + 2, 1);
      bucket->slots[count++ % kSlotsInBucket] = slotOf(id, tag);
    }
  });
  std::vector<Bucket> pile;
  for (std::size_t at = 0; at < piled.size(); ++at) {
    if (piled[at] == 0) continue;
    Part& part = parts_[at / kShards];
    const std::span<Bucket> own =
        std::span(part.buckets).subspan(at % kShards * part.shardLength, part.shardLength);
    pile.assign(own.begin(), own.end());
    std::ranges::fill(own, Bucket());
    part.fill(at % kShards, pile);
    part.size += piled[at];
    size_ += static_cast<std::int64_t>(piled[at]);
  }
  for (const auto& [id, tag] : withoutRoom) add(id, tag);
}

void IdIndex::add(Time windowEnd, IdPrefix id) {
  add(id, tagOf(windowEnd));
}

void IdIndex::add(IdPrefix id, Tag tag) {
  Part& part = parts_[partOf(id)];
  while (part.size * 100 >= part.capacity() * kMostLoad ||
         !part.place(shardOf(id), slotOf(id, tag))) {
    part.resize(std::max(part.size * 100 / kLoadAfterGrowing,
                         part.capacity() + std::min(part.capacity(), kSpareSlots)));
  }
  ++part.size;
  ++size_;
}

void IdIndex::removeAll(Time windowEnd, std::span<const IdPrefix> ids) {
  const Tag tag = tagOf(windowEnd);
  for (std::size_t at = 0; at < ids.size(); ++at) {
    if (at + kIdsAhead < ids.size()) prefetch(ids[at + kIdsAhead]);
    Part& part = parts_[partOf(ids[at])];
    checkInvariant(part.size-- > 0, "an id that is forgotten was remembered");
    part.remove(shardOf(ids[at]), slotOf(ids[at], tag));
  }
  size_ -= std::ssize(ids);
}

void IdIndex::dropWindowsUpTo(Time end) {
  for (; firstEnd() <= end; tags_.erase(tags_.begin()))
    std::erase(endsOfTag_[tags_.begin()->second], firstEnd());
  for (Part& part : parts_) {
    if ((part.size + 2 * kSpareSlots) * 100 < part.capacity() * kLeastLoad)
      part.resize(part.size * 100 / kUsualLoad + kSpareSlots);
  }
}

IdIndex::WindowEnds IdIndex::windowsOf(IdPrefix id) const {
  WindowEnds ends;
  const Part& part = parts_[partOf(id)];
  const Slot first = slotOf(id, 1);
  const auto isOfId = [first](Slot slot) { return slot - first < (1U << kTagBits) - 1; };
  for (std::size_t at = part.homeOf(first), left = part.shardLength; left > 0;
       at = part.after(at), --left) {
    const Bucket& bucket = part.buckets[shardOf(id) * part.shardLength + at];
    unsigned matches = 0;
    for (const Slot slot : bucket.slots) matches += isOfId(slot) ? 1 : 0;
    for (std::size_t place = 0; matches > 0 && place < kSlotsInBucket; ++place) {
      if (isOfId(bucket.slots[place]))
        std::ranges::copy(endsOfTag_[static_cast<Tag>(bucket.slots[place])],
                          std::back_inserter(ends));
    }
    if (!bucket.isFull()) break;
  }
  if (ends.size() > 1) std::ranges::sort(ends);
  return ends;
}

std::int64_t IdIndex::bytes() const {
  std::size_t slots = 0;
  for (const Part& part : parts_) slots += part.capacity();
  return static_cast<std::int64_t>(slots * sizeof(Slot));
}

IdIndex::Tag IdIndex::tagOf(Time windowEnd) {
  if (!tags_.empty() && tags_.rbegin()->first == windowEnd) return tags_.rbegin()->second;
  const auto [known, isNew] = tags_.try_emplace(windowEnd);
  if (isNew) {
    auto* const leastUsed = std::ranges::min_element(endsOfTag_.begin() + 1, endsOfTag_.end(), {},
                                                     &std::vector<Time>::size);
    leastUsed->push_back(windowEnd);
    known->second = static_cast<Tag>(leastUsed - endsOfTag_.begin());
  }
  return known->second;
}

}  // namespace tidemark
