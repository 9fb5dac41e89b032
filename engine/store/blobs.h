#pragma once

#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/base/compression.h"
#include "engine/base/packing.h"
#include "engine/store/sqlite/database.h"

namespace tidemark {

// Pages have checksums too, but `backup --salvage` gives a damaged page a new one. After that, only
// a blob's own checksum lets `verify` find the damage.
[[nodiscard]] std::string withChecksum(std::string bytes);
[[nodiscard]] std::string_view checked(const Database& db, std::string_view stored,
                                       std::string_view what);

template <class T>
[[nodiscard]] std::string packChecked(const T& value) {
  return withChecksum(pack(value));
}

template <class T>
[[nodiscard]] T unpackChecked(const Database& db, std::string_view stored, std::string_view what) {
  return unpack<T>(checked(db, stored, what));
}

// Arrays of ids, occurrences and index rows are stored as they lie in memory.
template <class T>
[[nodiscard]] std::string_view rawBytesOf(std::span<const T> items) {
  return {reinterpret_cast<const char*>(items.data()), items.size_bytes()};
}

template <class T>
void appendRawItems(std::string_view bytes, std::vector<T>& items) {
  const std::size_t count = bytes.size() / sizeof(T);
  if (count == 0) return;
  items.resize(items.size() + count);
  std::memcpy(&items[items.size() - count], bytes.data(), count * sizeof(T));
}

// Replaces `out` with the bytes and then `padding` more.
void decompress(const Database& db, std::string_view compressed, std::string& out,
                std::size_t padding = 0);

}  // namespace tidemark
