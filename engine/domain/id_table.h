#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "engine/domain/record.h"

namespace tidemark {

// The ids of one window, in the order in which they came. It is searched only for the few ids that
// are probably in it, so adding is a mere append, and a search first hashes those added since the
// last.
class IdTable {
 public:
  // It must not be in the table.
  void add(const HashedId& id) { ids_.push_back(id); }
  void reserve(std::size_t count) { ids_.reserve(count); }
  [[nodiscard]] const HashedId* find(const HashedId& id);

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
  void placeNewOnes();

  std::vector<HashedId> ids_;
  std::size_t saved_ = 0;
  std::size_t placed_ = 0;
  // An id's index plus one lies in the first slot from its home on that was free, and so 0.
  std::vector<std::uint32_t> slots_;
};

}  // namespace tidemark
