#include "engine/base/decimal.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>

namespace tidemark {
namespace {

constexpr int kPlaces = 9;
constexpr int kMostDigits = 38;

constexpr std::array<Int128, kMostDigits + 1> kPowersOfTen = [] {
  std::array<Int128, kMostDigits + 1> powers{1};
  for (std::size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 10;
  return powers;
}();

std::string_view takeDigits(std::string_view& text) {
  std::size_t count = 0;
  while (count < text.size() && text[count] >= '0' && text[count] <= '9') ++count;
  const std::string_view digits = text.substr(0, count);
  text.remove_prefix(count);
  return digits;
}

bool takeMinus(std::string_view& text) {
  const bool minus = text.starts_with('-');
  if (minus || text.starts_with('+')) text.remove_prefix(1);
  return minus;
}

std::optional<std::int64_t> parseExponent(std::string_view text) {
  if (text.empty()) return 0;
  if (text[0] != 'e' && text[0] != 'E') return std::nullopt;
  text.remove_prefix(1);
  const bool minus = takeMinus(text);
  const std::string_view digits = takeDigits(text);
  if (digits.empty() || !text.empty()) return std::nullopt;
  constexpr std::int64_t kBeyondAnyText = 1'000'000'000;
  std::int64_t exponent = 0;
  for (const char digit : digits) {
    exponent = std::min(exponent * 10 + (digit - '0'), kBeyondAnyText);
  }
  return minus ? -exponent : exponent;
}

}  // namespace

std::optional<Int128> parseBillionths(std::string_view text, Rounding rounding) {
  const bool minus = takeMinus(text);
  const std::string_view whole = takeDigits(text);
  std::string_view fraction;
  if (text.starts_with('.')) {
    text.remove_prefix(1);
    fraction = takeDigits(text);
  }
  if (whole.empty() && fraction.empty()) return std::nullopt;
  if (text.empty() && whole.size() <= kPlaces && fraction.size() <= kPlaces) {
    // The usual amount needs no rounding, and its digits fit 64 bits.
    std::int64_t small = 0;
    for (const char digit : whole) small = small * 10 + (digit - '0');
    for (const char digit : fraction) small = small * 10 + (digit - '0');
    return (minus ? -small : small) * kPowersOfTen[kPlaces - fraction.size()];
  }
  const std::optional<std::int64_t> exponent = parseExponent(text);
  if (!exponent) return std::nullopt;

  // How many more digits lie left of the place where the result is cut off.
  std::int64_t toKeep = static_cast<std::int64_t>(whole.size()) + *exponent + kPlaces;
  Int128 value = 0;
  int firstDropped = 0;
  bool moreDropped = false;
  for (const std::string_view digits : {whole, fraction}) {
    for (const char digit : digits) {
      if (toKeep > 0) {
        if (value >= kPowersOfTen[kMostDigits - 1]) return std::nullopt;
        value = value * 10 + (digit - '0');
      } else if (toKeep == 0) {
        firstDropped = digit - '0';
      } else {
        moreDropped |= digit != '0';
      }
      --toKeep;
    }
  }
  if (toKeep > 0 && value != 0) {
    if (toKeep > kMostDigits || value >= kPowersOfTen[kMostDigits - toKeep]) return std::nullopt;
    value *= kPowersOfTen[toKeep];
  }
  const bool awayFromZero =
      rounding == Rounding::Down
          ? minus && (firstDropped > 0 || moreDropped)
          : firstDropped > 5 || (firstDropped == 5 && (moreDropped || (value & 1) != 0));
  if (awayFromZero) ++value;
  return minus ? -value : value;
}

std::optional<Decimal> Decimal::parse(std::string_view text) {
  const std::optional<Int128> value = parseBillionths(text, Rounding::HalfToEven);
  return value ? std::optional(fromBillionths(*value)) : std::nullopt;
}

std::optional<Decimal> Decimal::parseAmount(std::string_view text) {
  constexpr Int128 kLimit = kPowersOfTen[18 + kPlaces];
  const std::optional<Int128> value = parseBillionths(text, Rounding::HalfToEven);
  if (!value || *value >= kLimit || *value <= -kLimit) return std::nullopt;
  return fromBillionths(*value);
}

std::string Decimal::toString() const {
  const Int128 value = billionths();
  const Int128 size = value < 0 ? -value : value;
  constexpr std::uint64_t kOne = 1'000'000'000;
  // Each revision writes two, and dividing 128 bits is slow.
  const bool isSmall = size <= std::numeric_limits<std::uint64_t>::max();
  const auto small = static_cast<std::uint64_t>(size);
  std::string text = value < 0 ? "-" : "";
  text += isSmall ? fmt::format_int(small / kOne).str() : fmt::format("{}", size / kOne);
  const auto fraction = isSmall ? small % kOne : static_cast<std::uint64_t>(size % kOne);
  const std::size_t point = text.size();
  text += fmt::format_int(kOne + fraction).c_str();
  text[point] = '.';
  text.resize(std::max(text.find_last_not_of('0') + 1, text.size() - kPlaces + 2));
  return text;
}

}  // namespace tidemark
