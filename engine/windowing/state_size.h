#pragma once

#include "engine/domain/record.h"
#include "engine/windowing/key_windows.h"

// What each thing adds to the state size. These go by counts and not by capacities, so that the
// size is the same after a restart, and can be foretold.

namespace tidemark::state_size {

// With its places in the indexes, and its timer.
inline constexpr std::int64_t kWindowKey = sizeof(WindowState) + 32;
// Until it is forgotten: its slot in a table that is over four fifths full.
inline constexpr std::int64_t kRememberedId = 5;
// Besides that, while its window is open: itself and a slot, in lists that have room to spare.
inline constexpr std::int64_t kOpenId = sizeof(HashedId) + 12;
inline constexpr std::int64_t kDistinctValue = 64;

// The key here and among the texts of the store, and its places in their indexes.
[[nodiscard]] constexpr std::int64_t ofKey(std::int64_t length) {
  return std::int64_t{sizeof(KeyWindows)} + 150 + 2 * length;
}

}  // namespace tidemark::state_size
