#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "engine/domain/record.h"

namespace tidemark {

// The ids of one window, in the order in which they came. Adding one touches a single line of
// memory at random, where Abseil's sets touch two, and so it takes half as long.
class IdTable {
 public:
  [[nodiscard]] const HashedId* find(const HashedId& id) const;
  // It must not be in the table.
  void add(const HashedId& id);
  void reserve(std::size_t count);
  [[gnu::always_inline]] void prefetch(const HashedId& id) const {
    __builtin_prefetch(&slots_[homeOf(id)], 1);
  }

  [[nodiscard]] std::span<const HashedId> all() const { return ids_; }
  // Those that were added since the last call.
  [[nodiscard]] std::span<const HashedId> takeUnsaved() {
    return all().subspan(std::exchange(saved_, ids_.size()));
  }

 private:
  [[nodiscard]] std::size_t homeOf(const HashedId& id) const {
    return id.low & (slots_.size() - 1);
  }
  [[nodiscard]] std::size_t after(std::size_t slot) const {
    return (slot + 1) & (slots_.size() - 1);
  }
  void place(std::size_t index);

  std::vector<HashedId> ids_;
  std::size_t saved_ = 0;
  // An id's index plus one lies in the first slot from its home on that was free, and so 0.
  std::vector<std::uint32_t> slots_ = std::vector<std::uint32_t>(1);
};

}  // namespace tidemark
