#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include "engine/domain/record.h"
#include "engine/windowing/huge_pages.h"

namespace tidemark {

// A set of millions of ids, where nearly every one that is looked for is new, and so misses the
// cache. Adding or removing one touches a single line of memory, where Abseil's sets touch two and
// take twice as long.
class IdTable {
 public:
  using Handle = std::uint32_t;  // stands for an id until it is removed

  [[nodiscard]] const HashedId* find(const HashedId& id) const;
  // It must not be in the table.
  Handle add(const HashedId& id);
  void remove(std::span<const Handle> handles);
  [[nodiscard]] const HashedId& at(Handle handle) const { return ids_[handle - 1]; }

  void reserve(std::size_t count);
  [[gnu::always_inline]] void prefetch(const HashedId& id) const {
    __builtin_prefetch(&slots_[homeOf(tagOf(id))], 1);
  }

 private:
  // An id's slot is the first free one from its home on.
  struct Slot {
    std::uint32_t tag = 0;
    Handle handle = 0;  // 0 if the slot is free
  };
  using Slots = std::vector<Slot, HugePageAllocator<Slot>>;

  [[nodiscard]] static std::uint32_t tagOf(const HashedId& id) {
    return static_cast<std::uint32_t>(id.high);
  }
  [[nodiscard]] std::size_t homeOf(std::uint32_t tag) const { return tag & mask_; }
  [[nodiscard]] std::size_t after(std::size_t slot) const { return (slot + 1) & mask_; }
  void place(Slot slot);
  void vacate(std::size_t hole);

  Slots slots_ = Slots(1);
  std::size_t mask_ = 0;
  std::deque<HashedId> ids_;
  std::deque<Handle> unused_;
};

}  // namespace tidemark
