#include "engine/domain/id_table.h"

#include <bit>

namespace tidemark {

const HashedId* IdTable::find(const HashedId& id) const {
  for (std::size_t slot = homeOf(id); slots_[slot] != 0; slot = after(slot)) {
    if (const HashedId& known = ids_[slots_[slot] - 1]; known.sameIdAs(id)) return &known;
  }
  return nullptr;
}

void IdTable::add(const HashedId& id) {
  if (ids_.size() == ids_.capacity()) reserve(ids_.size() + ids_.size() / 2 + 4);
  ids_.push_back(id);
  place(ids_.size() - 1);
}

// At most two slots in three are taken, which keeps the runs of taken ones short.
void IdTable::reserve(std::size_t count) {
  ids_.reserve(count);
  const std::size_t wanted = std::bit_ceil(ids_.capacity() + ids_.capacity() / 2 + 1);
  if (wanted <= slots_.size()) return;
  slots_.assign(wanted, 0);
  for (std::size_t index = 0; index < ids_.size(); ++index) place(index);
}

void IdTable::place(std::size_t index) {
  std::size_t free = homeOf(ids_[index]);
  while (slots_[free] != 0) free = after(free);
  slots_[free] = static_cast<std::uint32_t>(index + 1);
}

}  // namespace tidemark
