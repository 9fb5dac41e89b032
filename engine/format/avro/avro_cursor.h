#pragma once

#include <cstdint>
#include <string_view>

#include "engine/format/schema/value_sink.h"

namespace tidemark {

// Reads Avro's binary encoding. Each call throws MalformedRecord rather than pass the end.
class AvroCursor {
 public:
  // The bytes end too soon.
  struct CutOff : MalformedRecord {
    CutOff() : MalformedRecord("the record is cut off, or is not Avro of its schema") {}
  };

  explicit AvroCursor(std::string_view bytes) : rest_(bytes) {}

  [[nodiscard]] std::string_view rest() const { return rest_; }

  std::int64_t number() {
    std::uint64_t folded = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      const auto byte = static_cast<std::uint8_t>(take(1)[0]);
      folded |= static_cast<std::uint64_t>(byte & 0x7F) << shift;
      if (byte < 0x80) return static_cast<std::int64_t>((folded >> 1) ^ (0 - (folded & 1)));
    }
    failAsNotAvro();
  }

  std::string_view take(std::size_t size) {
    if (size > rest_.size()) throw CutOff();
    const std::string_view taken(rest_.data(), size);
    rest_.remove_prefix(size);
    return taken;
  }

  std::string_view bytes() { return take(static_cast<std::size_t>(number())); }

  // How many items the next block of an array or a map has. None ends it.
  std::uint64_t blockCount() {
    const std::int64_t count = number();
    if (count >= 0) return count;
    number();  // its size in bytes, for readers that skip it
    return 0 - static_cast<std::uint64_t>(count);
  }

  [[noreturn]] static void failAsNotAvro() {
    throw MalformedRecord("the record is not Avro of its schema");
  }

 private:
  std::string_view rest_;
};

}  // namespace tidemark
