#pragma once

#include <limits>
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>

#include "engine/base/names.h"
#include "engine/remote/wire_text.h"

// Writes and reads any value of the API as JSON. wire_types.h says what each type is made of.

namespace tidemark {

// A struct: its name, the names of its members, and a way to reach them.
template <class T>
struct WireStruct;

// The binding fails to compile unless it has every member, so a new one cannot be left behind.
#define TIDEMARK_WIRE_OF(Type, source, ...)                    \
  template <>                                                  \
  struct WireStruct<Type> {                                    \
    static constexpr std::string_view kName = #Type;           \
    static constexpr std::string_view kMembers = #__VA_ARGS__; \
    static auto tie(auto& whole) {                             \
      auto&& [__VA_ARGS__] = source;                           \
      return std::tie(__VA_ARGS__);                            \
    }                                                          \
  }
#define TIDEMARK_WIRE(Type, ...) TIDEMARK_WIRE_OF(Type, whole, __VA_ARGS__)

// An entry of a map.
template <class First, class Second>
struct WireStruct<std::pair<First, Second>> {
  static constexpr std::string_view kName{};
  static constexpr std::string_view kMembers = "key, value";
  static auto tie(auto& whole) { return std::tie(whole.first, whole.second); }
};

// How many of its first members a request must have, and how many of its last are never sent.
template <class T>
inline constexpr std::size_t kRequiredMembers = 0;
template <class T>
inline constexpr std::size_t kUnsentMembers = 0;

// A type that is sent as another: it has kName, kMeaning, to(), and from(), which may fail.
template <class T>
struct WireAs;

template <class T>
concept IsWireStruct = requires { WireStruct<T>::kName; };
template <class T>
concept IsWireAs = requires { WireAs<T>::kName; };
template <class T>
concept IsOptional = requires(T value) { value.has_value(); };

template <class T>
using SentAs = decltype(WireAs<T>::to(std::declval<T>()));

template <class T>
const WireNames& memberNamesOf() {
  static const WireNames kAll = wireNamesIn(WireStruct<T>::kMembers);
  static const WireNames kSent(kAll.begin(), kAll.end() - kUnsentMembers<T>);
  return kSent;
}

// References to the first so many items of a tuple.
template <std::size_t kCount>
auto firstOf(auto&& items) {
  return [&]<std::size_t... kAt>(std::index_sequence<kAt...>) {
    return std::tie(std::get<kAt>(items)...);
  }(std::make_index_sequence<kCount>());
}

template <class T>
auto sentMembersOf(T& value) {
  using Plain = std::remove_const_t<T>;
  const auto all = WireStruct<Plain>::tie(value);
  return firstOf<std::tuple_size_v<decltype(all)> - kUnsentMembers<Plain>>(all);
}

template <class T>
void writeWire(WireWriter& out, const T& value);
template <class T>
void readWire(WireReader& in, T& value);

template <class... Members>
void writeMembers(WireWriter& out, const WireNames& names, const std::tuple<Members&...>& members) {
  out.open('{');
  std::apply(
      [&](const auto&... member) {
        [[maybe_unused]] auto name = names.begin();
        ((out.name(*name++), writeWire(out, member)), ...);
      },
      members);
  out.close('}');
}

template <class... Members>
void readMembers(WireReader& in, const WireNames& names, std::size_t required,
                 const std::tuple<Members&...>& members) {
  in.members(names, required, [&](std::size_t index) {
    std::apply([&](auto&... member) { ((index-- == 0 ? readWire(in, member) : void()), ...); },
               members);
  });
}

template <class T>
void writeWire(WireWriter& out, const T& value) {
  if constexpr (std::is_same_v<T, bool>) {
    out.literal(value ? "true" : "false");
  } else if constexpr (std::is_integral_v<T>) {
    out.integer(static_cast<std::int64_t>(value));
  } else if constexpr (std::is_same_v<T, double>) {
    out.number(value);
  } else if constexpr (std::is_same_v<T, std::string>) {
    out.text(value);
  } else if constexpr (IsWireAs<T>) {
    writeWire(out, WireAs<T>::to(value));
  } else if constexpr (std::is_enum_v<T>) {
    out.text(nameOf(value));
  } else if constexpr (IsWireStruct<T>) {
    writeMembers(out, memberNamesOf<T>(), sentMembersOf(value));
  } else if constexpr (IsOptional<T>) {
    value ? writeWire(out, *value) : out.literal("null");
  } else {
    out.open('[');
    for (const auto& item : value) writeWire(out, item);
    out.close(']');
  }
}

// An unsigned number of 64 bits, such as a hash, goes as the signed one of the same bits.
template <class T>
using WireInteger = std::conditional_t<sizeof(T) == sizeof(std::int64_t), std::int64_t, T>;

template <class T>
void readWire(WireReader& in, T& value) {
  if constexpr (std::is_same_v<T, bool>) {
    value = in.flag();
  } else if constexpr (std::is_integral_v<T>) {
    using Limits = std::numeric_limits<WireInteger<T>>;
    value = static_cast<T>(in.integer(Limits::min(), Limits::max()));
  } else if constexpr (std::is_same_v<T, double>) {
    value = in.number();
  } else if constexpr (std::is_same_v<T, std::string>) {
    value = in.text();
  } else if constexpr (IsWireAs<T>) {
    SentAs<T> sent{};
    readWire(in, sent);
    std::optional<T> made = WireAs<T>::from(sent);
    if (!made) in.fail(std::string("must be ").append(WireAs<T>::kMeaning));
    value = *std::move(made);
  } else if constexpr (std::is_enum_v<T>) {
    value = static_cast<T>(in.choice(kNames<T>));
  } else if constexpr (IsWireStruct<T>) {
    readMembers(in, memberNamesOf<T>(), kRequiredMembers<T>, sentMembersOf(value));
  } else if constexpr (IsOptional<T>) {
    in.isNull() ? value.reset() : readWire(in, value.emplace(typename T::value_type()));
  } else if constexpr (requires { typename T::mapped_type; }) {
    in.items([&] {
      std::pair<typename T::key_type, typename T::mapped_type> entry;
      readWire(in, entry);
      value.insert(std::move(entry));
    });
  } else if constexpr (requires { value.emplace_back(); }) {
    value.clear();
    in.items([&] { readWire(in, value.emplace_back()); });
  } else {
    auto item = value.begin();
    in.items([&] { item == value.end() ? in.fail("has too many items") : readWire(in, *item++); });
  }
}

// Calls `visit` with the value and with each that is within it, if it takes that type.
template <class T>
void visitParts(T& value, const auto& visit) {
  if constexpr (requires { visit(value); }) visit(value);
  if constexpr (IsWireStruct<T>) {
    std::apply([&](auto&... member) { (visitParts(member, visit), ...); }, sentMembersOf(value));
  } else if constexpr (IsOptional<T>) {
    if (value) visitParts(*value, visit);
  } else if constexpr (requires { value.begin(); } && !std::is_convertible_v<T, std::string>) {
    for (auto& item : value) visitParts(item, visit);
  }
}

// {"name": value}, and the end of a line.
template <class T>
[[nodiscard]] std::string wireLine(std::string_view name, const T& value) {
  WireWriter out;
  out.open('{');
  out.name(name);
  writeWire(out, value);
  out.close('}');
  return out.take() + '\n';
}

}  // namespace tidemark
