#pragma once

#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/base/packing.h"
#include "engine/store/sqlite/database.h"

namespace tidemark {

// SQLite does not notice a changed byte inside a blob, so blobs carry a checksum.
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

// Arrays of ids, sightings and outlines are stored as they lie in memory.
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

// Any thread may call these.
[[nodiscard]] std::string compress(std::string_view bytes);
// Replaces `out` with the bytes and then `padding` more.
void decompress(const Database& db, std::string_view compressed, std::string& out,
                std::size_t padding = 0);

}  // namespace tidemark
