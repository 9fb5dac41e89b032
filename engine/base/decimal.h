#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>

namespace tidemark {

using Int128 = __int128;

enum class Rounding : std::uint8_t { HalfToEven, Down };

// A plain or scientific decimal number times 1e9, if that is below 1e38.
[[nodiscard]] std::optional<Int128> parseBillionths(std::string_view text, Rounding rounding);

// Half to even. The divisor is positive.
template <class Integer>
[[nodiscard]] Integer roundedQuotient(const Integer& dividend, const Integer& divisor) {
  Integer quotient = dividend / divisor;
  Integer rest = dividend - quotient * divisor;
  if (rest < 0) rest = -rest;
  if (rest < divisor - rest || (rest == divisor - rest && quotient % 2 == 0)) return quotient;
  return quotient + (dividend < 0 ? -1 : 1);
}

// An exact number with nine decimal places. A sum holds 1e11 of the largest amounts.
class Decimal {
 public:
  constexpr Decimal() = default;

  // Any number that toString() writes, a sum included.
  [[nodiscard]] static std::optional<Decimal> parse(std::string_view text);
  // One record's amount, which must be below 1e18.
  [[nodiscard]] static std::optional<Decimal> parseAmount(std::string_view text);

  [[nodiscard]] static constexpr Decimal fromBillionths(Int128 billionths) {
    Decimal made;
    made.low_ = static_cast<std::uint64_t>(billionths);
    made.high_ = static_cast<std::int64_t>(billionths >> 64);
    return made;
  }
  [[nodiscard]] constexpr Int128 billionths() const { return (Int128{high_} << 64) | low_; }

  // Most amounts are a whole number of these, which is stored in half the room.
  [[nodiscard]] std::optional<std::int64_t> hundredths() const {
    const auto small = static_cast<std::int64_t>(low_);
    return small == billionths() && small % kHundredth == 0 ? std::optional(small / kHundredth)
                                                            : std::nullopt;
  }
  [[nodiscard]] static constexpr Decimal fromHundredths(std::int64_t count) {
    return fromBillionths(Int128{count} * kHundredth);
  }

  // With two decimals at least: 431.20
  [[nodiscard]] std::string toString() const;
  // For plotting, sorting and percentages, never for a figure that is shown as money.
  [[nodiscard]] double approximate() const { return static_cast<double>(billionths()) / 1e9; }

  friend Decimal operator+(Decimal a, Decimal b) {
    return fromBillionths(a.billionths() + b.billionths());
  }
  friend Decimal operator-(Decimal a, Decimal b) {
    return fromBillionths(a.billionths() - b.billionths());
  }
  Decimal& operator+=(Decimal other) { return *this = *this + other; }
  auto operator<=>(const Decimal&) const = default;
  static auto packed(auto& self) { return std::tie(self.high_, self.low_); }

 private:
  static constexpr std::int64_t kHundredth = 10'000'000;  // in billionths

  // Two halves, so that a Decimal needs no 16-byte alignment in the structs that hold it.
  std::int64_t high_ = 0;
  std::uint64_t low_ = 0;
};

}  // namespace tidemark
