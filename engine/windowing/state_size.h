#pragma once

#include "engine/domain/record.h"
#include "engine/windowing/key_windows.h"

// What each thing adds to the state size. These go by counts and not by capacities, so that the
// size is the same after a restart, and can be foretold.

namespace tidemark::state_size {

// With its places in the indexes, and its timer.
inline constexpr std::int64_t kWindowKey = sizeof(WindowState) + 64;
// With its slot, in a table that is half full on average, and its handle in a list that has room
// to spare.
inline constexpr std::int64_t kId = sizeof(HashedId) + 16 + 6;
inline constexpr std::int64_t kDistinctValue = 64;

// The key twice, its place in the index, and the room that its list of windows has to spare.
[[nodiscard]] constexpr std::int64_t ofKey(std::int64_t length) {
  return std::int64_t{sizeof(KeyWindows)} + 400 + 2 * length;
}

}  // namespace tidemark::state_size
