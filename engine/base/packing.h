#pragma once

#include <bit>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

// The binary form of stored state. A struct takes part by listing its members in
// `static auto packed(auto& self) { return std::tie(...); }`. The number of members is written too,
// so members may be appended to that list, never removed or moved: older data leaves them default,
// or as in `static T storedDefaults()` if the struct has that. With `membersToPack()`, it leaves
// out its last ones.

namespace tidemark {

class Packer {
 public:
  void putUnsigned(std::uint64_t value) {
    constexpr std::size_t kMostBytes = 10;
    char* next = roomFor(kMostBytes);
    for (; value >= 0x80; value >>= 7) *next++ = static_cast<char>(value | 0x80);
    *next++ = static_cast<char>(value);
    size_ = next - bytes_.data();
  }

  template <class T>
  void put(const T& value) {
    if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      const auto number = static_cast<std::int64_t>(value);
      putUnsigned((static_cast<std::uint64_t>(number) << 1) ^ (number >> 63));
    } else if constexpr (std::is_same_v<T, double>) {
      putUnsigned(std::bit_cast<std::uint64_t>(value));
    } else if constexpr (std::is_convertible_v<T, std::string_view>) {
      putUnsigned(value.size());
      size_ += std::string_view(value).copy(roomFor(value.size()), value.size());
    } else if constexpr (requires { T::packed(value); }) {
      std::size_t left = std::tuple_size_v<decltype(T::packed(value))>;
      if constexpr (requires { value.membersToPack(); }) left = value.membersToPack();
      putUnsigned(left);
      std::apply(
          [&](const auto&... members) {
            ((left > 0 ? (--left, this->put(members)) : void()), ...);
          },
          T::packed(value));
    } else if constexpr (requires { value.toBytes(); }) {
      put(value.toBytes());
    } else if constexpr (requires { value.time_since_epoch(); }) {
      put(value.time_since_epoch());
    } else if constexpr (requires { value.has_value(); }) {
      put(value.has_value());
      if (value) put(*value);
    } else if constexpr (requires { value.begin(); }) {
      putUnsigned(value.size());
      for (const auto& item : value) put(item);
    } else {
      put(value.count());
    }
  }

  // It is empty afterwards.
  [[nodiscard]] std::string take() {
    bytes_.resize(std::exchange(size_, 0));
    return std::exchange(bytes_, {});
  }

 private:
  char* roomFor(std::size_t more) {
    if (bytes_.size() - size_ < more) [[unlikely]]
      bytes_.resize(2 * size_ + more);
    return bytes_.data() + size_;
  }

  std::string bytes_;  // with room to spare
  std::size_t size_ = 0;
};

// Throws Error on bytes that no Packer wrote.
class Unpacker {
 public:
  explicit Unpacker(std::string_view bytes) : rest_(bytes) {}

  std::uint64_t getUnsigned() {
    std::uint64_t value = 0;
    for (int shift = 0; shift < 64 && !rest_.empty(); shift += 7) {
      const auto byte = static_cast<std::uint8_t>(rest_.front());
      rest_.remove_prefix(1);
      value |= static_cast<std::uint64_t>(byte & 0x7F) << shift;
      if (byte < 0x80) return value;
    }
    fail();
  }

  template <class T>
  [[nodiscard]] T get() {
    T value{};
    if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      const std::uint64_t folded = getUnsigned();
      value = static_cast<T>((folded >> 1) ^ (0 - (folded & 1)));
    } else if constexpr (std::is_same_v<T, double>) {
      value = std::bit_cast<double>(getUnsigned());
    } else if constexpr (std::is_convertible_v<T, std::string_view>) {
      const std::size_t size = getSize();
      value = rest_.substr(0, size);
      rest_.remove_prefix(size);
    } else if constexpr (requires { T::packed(value); }) {
      if constexpr (requires { T::storedDefaults(); }) value = T::storedDefaults();
      std::uint64_t left = getUnsigned();
      const auto getMember = [&]<class Member>(Member& member) {
        if (left == 0) return;
        member = get<Member>();
        --left;
      };
      std::apply([&](auto&... members) { (getMember(members), ...); }, T::packed(value));
      if (left > 0) fail();
    } else if constexpr (requires { value.toBytes(); }) {
      value = T::fromBytes(get<std::string_view>());
    } else if constexpr (requires { value.time_since_epoch(); }) {
      value = T(get<typename T::duration>());
    } else if constexpr (requires { value.has_value(); }) {
      if (get<bool>()) value = get<typename T::value_type>();
    } else if constexpr (requires { value.begin(); }) {
      value.resize(getSize());
      for (auto& item : value) item = get<typename T::value_type>();
    } else {
      value = T(get<typename T::rep>());
    }
    return value;
  }

  [[nodiscard]] bool atEnd() const { return rest_.empty(); }

  // The length of a text or a list. Each item takes a byte at least, which bounds it.
  std::size_t getSize() {
    const std::uint64_t size = getUnsigned();
    if (size > rest_.size()) fail();
    return size;
  }

 private:
  [[noreturn]] static void fail();

  std::string_view rest_;
};

template <class T>
[[nodiscard]] std::string pack(const T& value) {
  Packer packer;
  packer.put(value);
  return packer.take();
}

template <class T>
[[nodiscard]] T unpack(std::string_view bytes) {
  return Unpacker(bytes).get<T>();
}

}  // namespace tidemark
