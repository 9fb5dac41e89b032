#include "engine/domain/id_table.h"

#include <bit>

namespace tidemark {

const HashedId* IdTable::find(const HashedId& id) {
  placeNewOnes();
  for (std::size_t slot = homeOf(id); slots_[slot] != 0; slot = after(slot)) {
    if (const HashedId& known = ids_[slots_[slot] - 1]; known.sameIdAs(id)) return &known;
  }
  return nullptr;
}

void IdTable::placeNewOnes() {
  constexpr std::size_t kLookAhead = 16;
  // At most two slots in three are taken, which keeps the runs of taken ones short.
  if (slots_.size() <= ids_.size() + ids_.size() / 2) {
    slots_.assign(std::bit_ceil(ids_.capacity() + ids_.capacity() / 2 + 1), 0);
    placed_ = 0;
  }
  for (std::size_t asked = placed_; placed_ < ids_.size(); ++placed_) {
    for (; asked < ids_.size() && asked < placed_ + kLookAhead; ++asked)
      __builtin_prefetch(&slots_[homeOf(ids_[asked])], 1);
    std::size_t free = homeOf(ids_[placed_]);
    while (slots_[free] != 0) free = after(free);
    slots_[free] = static_cast<std::uint32_t>(placed_ + 1);
  }
}

}  // namespace tidemark
