#pragma once

#include <string>
#include <string_view>

#include "engine/model/packing.h"
#include "engine/store/database.h"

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

// Any thread may call these.
[[nodiscard]] std::string compress(std::string_view bytes);
// Replaces `out` with the bytes and then `padding` more.
void decompress(const Database& db, std::string_view compressed, std::string& out,
                std::size_t padding = 0);

}  // namespace tidemark
