#pragma once

#include <compare>
#include <optional>
#include <string>
#include <string_view>

#include "engine/base/decimal.h"

namespace tidemark {

// An exact decimal inside an expression: up to 38 digits, of which up to 18 are places. What needs
// more places is rounded half to even. An operation gives nothing if its result has too many
// digits.
class Number {
 public:
  static constexpr int kMostPlaces = 18;

  constexpr Number() = default;
  constexpr explicit Number(Int128 digits, int places = 0) : digits_(digits), places_(places) {}

  // Plain or scientific: -12.5, 1.2E+3.
  [[nodiscard]] static std::optional<Number> parse(std::string_view text);

  [[nodiscard]] std::optional<Number> plus(Number other) const;
  [[nodiscard]] std::optional<Number> times(Number other) const;
  // `other` must not be zero.
  [[nodiscard]] std::optional<Number> dividedBy(Number other) const;
  // Negative places round to tens, hundreds and so on.
  [[nodiscard]] std::optional<Number> rounded(int places) const;
  [[nodiscard]] Number negated() const { return Number(-digits_, places_); }

  [[nodiscard]] int sign() const { return digits_ < 0 ? -1 : digits_ > 0 ? 1 : 0; }
  [[nodiscard]] std::strong_ordering compare(Number other) const;
  // If it is whole, and below a billion.
  [[nodiscard]] std::optional<int> toInt() const;
  // Rounded to nine places, if it is below 1e18.
  [[nodiscard]] std::optional<Decimal> toAmount() const;
  // With no zeros at the end of its places: 2.5, 7.
  [[nodiscard]] std::string toString() const;

 private:
  Int128 digits_ = 0;
  int places_ = 0;
};

}  // namespace tidemark
