#pragma once

#include <absl/container/inlined_vector.h>

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <vector>

#include "engine/domain/ledger.h"
#include "engine/windowing/huge_pages.h"

namespace tidemark {

// Tells which windows may hold an id, in 4.4 to 4.9 bytes for each and a few megabytes more. It
// never misses one. Among 100 million ids, it names a window in vain for one new id in 700.
class IdIndex {
 public:
  using WindowEnds = absl::InlinedVector<Time, 2>;

  // Into an empty index: all that `read` gives to its visitor, which are about `expected` ids. It
  // is several times quicker than adding them one by one.
  void load(std::int64_t expected, const std::function<void(const PrefixVisitor&)>& read);
  void add(Time windowEnd, IdPrefix id);

  // Once all of a window's are gone, call dropWindowsUpTo().
  void removeAll(Time windowEnd, std::span<const IdPrefix> ids);
  void dropWindowsUpTo(Time end);

  // Ascending.
  [[nodiscard]] WindowEnds windowsOf(IdPrefix id) const;
  [[gnu::always_inline]] void prefetch(IdPrefix id) const {
    const Part& part = parts_[partOf(id)];
    const Bucket* home =
        part.buckets.data() + shardOf(id) * part.shardLength + part.homeOf(slotOf(id, 0));
    __builtin_prefetch(home);
    __builtin_prefetch(home + 1);
  }

  [[nodiscard]] Time firstEnd() const {
    return tags_.empty() ? kDistantFuture : tags_.begin()->first;
  }
  [[nodiscard]] std::int64_t size() const { return size_; }
  [[nodiscard]] std::int64_t bytes() const;

 private:
  // An id's first 3 bits choose a part, and the next 9 a shard of that. Its slot holds the 24 after
  // those, and a tag that stands for its window. So a part can be resized from its slots alone.
  using Slot = std::uint32_t;  // 0 if it is free
  using Tag = std::uint8_t;    // from 1; windows share tags once there are more than 255
  static constexpr int kPartBits = 3;
  static constexpr int kShardBits = 9;
  static constexpr int kSlotBits = 24;
  static constexpr int kTagBits = 8;
  static constexpr std::size_t kShards = std::size_t{1} << kShardBits;
  static constexpr std::size_t kSlotsInBucket = 16;

  // One line of the cache, filled from the front. An id lies in its home, or if that was full in
  // the next bucket of its shard that was not.
  struct Bucket {
    std::array<Slot, kSlotsInBucket> slots;

    [[nodiscard]] bool isFull() const { return slots.back() != 0; }
    [[nodiscard]] std::size_t size() const;
  };

  // They are resized one at a time, which bounds the pause and the memory that this takes.
  struct Part {
    std::vector<Bucket, HugePageAllocator<Bucket>> buckets;
    std::size_t shardLength = 0;
    std::size_t size = 0;

    [[nodiscard]] std::size_t homeOf(Slot slot) const {
      return (slot >> kTagBits) * shardLength >> kSlotBits;
    }
    [[nodiscard]] std::size_t after(std::size_t bucket) const {
      return bucket + 1 == shardLength ? 0 : bucket + 1;
    }
    [[nodiscard]] std::size_t capacity() const { return buckets.size() * kSlotsInBucket; }
    // False if the shard is full.
    [[nodiscard]] bool place(std::size_t shard, Slot slot);
    void remove(std::size_t shard, Slot slot);
    void resize(std::size_t slots);
    // Into a shard that is empty, and has room for them.
    void fill(std::size_t shard, std::span<const Bucket> from);
  };

  [[nodiscard]] static std::size_t partOf(IdPrefix id) { return id >> (kIdPrefixBits - kPartBits); }
  [[nodiscard]] static std::size_t shardOf(IdPrefix id) {
    return (id >> (kIdPrefixBits - kPartBits - kShardBits)) % kShards;
  }
  [[nodiscard]] static Slot slotOf(IdPrefix id, Tag tag) {
    return static_cast<Slot>(id >> (kIdPrefixBits - kPartBits - kShardBits - kSlotBits))
               << kTagBits |
           tag;
  }
  [[nodiscard]] Tag tagOf(Time windowEnd);
  void add(IdPrefix id, Tag tag);

  std::array<Part, 1 << kPartBits> parts_;
  std::map<Time, Tag> tags_;  // by the window's end
  std::array<std::vector<Time>, 1 << kTagBits> endsOfTag_;
  std::int64_t size_ = 0;
};

}  // namespace tidemark
