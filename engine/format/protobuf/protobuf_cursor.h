#pragma once

#include <protozero/pbf_reader.hpp>

#include <cstdint>
#include <string_view>

namespace tidemark {

// Reads the fields of a message for a caller that knows which comes next, and so has less to check
// than protozero's reader. It throws what that throws.
class ProtobufCursor {
 public:
  using Wire = protozero::pbf_wire_type;

  explicit ProtobufCursor(std::string_view bytes)
      : next_(bytes.data()), end_(next_ + bytes.size()) {}

  // The byte that a field begins with. Numbers over 15 take more, and get one that matches nothing.
  [[nodiscard]] static constexpr int tagOf(std::uint32_t number, Wire wire) {
    return number < 16 ? static_cast<int>((number << 3) | static_cast<std::uint32_t>(wire)) : -1;
  }

  [[nodiscard]] bool atEnd() const { return next_ == end_; }
  [[nodiscard]] std::string_view rest() const { return {next_, end_}; }
  [[nodiscard]] bool takeTag(int tag) {
    if (atEnd() || static_cast<std::uint8_t>(*next_) != tag) return false;
    ++next_;
    return true;
  }
  [[nodiscard]] std::uint64_t varint() {
    std::uint64_t value = 0;
    for (int shift = 0; shift < 64 && !atEnd(); shift += 7) {
      const auto byte = static_cast<std::uint8_t>(*next_++);
      value |= std::uint64_t{byte & 0x7FU} << shift;
      if (byte < 0x80) return value;
    }
    throw protozero::end_of_buffer_exception();
  }
  [[nodiscard]] std::string_view bytes() {
    const std::uint64_t size = varint();
    if (size > rest().size()) throw protozero::end_of_buffer_exception();
    next_ += size;
    return {next_ - size, size};
  }
  // 0 or nothing, unless that field comes next.
  [[nodiscard]] std::uint64_t varintOf(std::uint32_t number) {
    return takeTag(tagOf(number, Wire::varint)) ? varint() : 0;
  }
  [[nodiscard]] std::string_view bytesOf(std::uint32_t number) {
    return takeTag(tagOf(number, Wire::length_delimited)) ? bytes() : std::string_view();
  }

 private:
  const char* next_;
  const char* end_;
};

}  // namespace tidemark
