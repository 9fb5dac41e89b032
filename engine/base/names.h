#pragma once

#include <array>
#include <optional>
#include <string_view>

namespace tidemark {

// The public spelling of an enum's values, in their order. The store holds the numbers, so values
// are only ever appended.
template <class Enum>
inline constexpr auto kNames = nullptr;

template <class Enum>
[[nodiscard]] constexpr std::string_view nameOf(Enum value) {
  const auto index = static_cast<std::size_t>(value);
  return index < kNames<Enum>.size() ? kNames<Enum>[index] : "unknown";
}

template <class Enum>
[[nodiscard]] constexpr std::optional<Enum> named(std::string_view name) {
  for (std::size_t index = 0; index < kNames<Enum>.size(); ++index) {
    if (kNames<Enum>[index] == name) return static_cast<Enum>(index);
  }
  return std::nullopt;
}

}  // namespace tidemark
