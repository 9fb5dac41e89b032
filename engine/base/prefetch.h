#pragma once

#include <cstddef>

namespace tidemark {

// Asks for memory that is needed soon. GCC would drop a call to a function that does nothing else,
// so this and its callers are always inlined.
[[gnu::always_inline]] inline void prefetchBytes(const void* start, std::size_t size) {
  constexpr std::size_t kCacheLine = 64;
  const auto* bytes = static_cast<const char*>(start);
  for (std::size_t at = 0; at < size; at += kCacheLine) __builtin_prefetch(bytes + at);
  __builtin_prefetch(bytes + size - 1);
}

}  // namespace tidemark
