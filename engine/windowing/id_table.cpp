#include "engine/windowing/id_table.h"

#include <bit>
#include <utility>

namespace tidemark {

const HashedId* IdTable::find(const HashedId& id) const {
  for (std::size_t slot = homeOf(tagOf(id)); slots_[slot].handle != 0; slot = after(slot)) {
    const auto [tag, handle] = slots_[slot];
    if (tag == tagOf(id) && at(handle).sameIdAs(id)) return &at(handle);
  }
  return nullptr;
}

IdTable::Handle IdTable::add(const HashedId& id) {
  Handle handle = 0;
  if (unused_.empty()) {
    ids_.push_back(id);
    handle = static_cast<Handle>(ids_.size());
    reserve(handle);
  } else {
    handle = unused_.front();
    unused_.pop_front();
    ids_[handle - 1] = id;
  }
  place({tagOf(id), handle});
  return handle;
}

void IdTable::remove(std::span<const Handle> handles) {
  constexpr std::size_t kLookAhead = 16;
  for (std::size_t index = 0; index < handles.size(); ++index) {
    if (index + kLookAhead < handles.size()) prefetch(at(handles[index + kLookAhead]));
    std::size_t slot = homeOf(tagOf(at(handles[index])));
    while (slots_[slot].handle != handles[index]) slot = after(slot);
    vacate(slot);
  }
  unused_.insert(unused_.end(), handles.begin(), handles.end());
}

// At most two slots in three are taken, which keeps the runs of taken ones short.
void IdTable::reserve(std::size_t count) {
  const std::size_t wanted = count + count / 2 + 1;
  if (wanted <= slots_.size()) return;
  const Slots before = std::exchange(slots_, Slots(std::bit_ceil(wanted)));
  mask_ = slots_.size() - 1;
  for (const Slot slot : before) {
    if (slot.handle != 0) place(slot);
  }
}

void IdTable::place(Slot slot) {
  std::size_t free = homeOf(slot.tag);
  while (slots_[free].handle != 0) free = after(free);
  slots_[free] = slot;
}

// Later ids move back into the hole, unless that would put them before their homes.
void IdTable::vacate(std::size_t hole) {
  for (std::size_t slot = after(hole); slots_[slot].handle != 0; slot = after(slot)) {
    if (((slot - homeOf(slots_[slot].tag)) & mask_) < ((slot - hole) & mask_)) continue;
    slots_[hole] = slots_[slot];
    hole = slot;
  }
  slots_[hole] = {};
}

}  // namespace tidemark
