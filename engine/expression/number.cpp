#include "engine/expression/number.h"

#include <fmt/format.h>
#include <gmpxx.h>

#include <algorithm>
#include <array>
#include <charconv>

namespace tidemark {

namespace {

constexpr int kNumberDigits = 38;
constexpr std::array<Int128, kNumberDigits + 1> kTenTo = [] {
  std::array<Int128, kNumberDigits + 1> powers{1};
  for (std::size_t at = 1; at < powers.size(); ++at) powers[at] = powers[at - 1] * 10;
  return powers;
}();

template <class Integer>
bool fitsDigits(const Integer& digits, const Integer& limit) {
  return digits < limit && digits > -limit;
}

// Most numbers fit 128 bits at every step. GMP takes the steps that do not.
mpz_class wide(Int128 digits) {
  return mpz_class(fmt::format("{}", digits));
}

mpz_class wideTenTo(int power) {
  mpz_class result;
  mpz_ui_pow_ui(result.get_mpz_t(), 10, power);
  return result;
}

std::optional<Number> narrowed(mpz_class digits, int places) {
  if (places < 0) digits *= wideTenTo(-std::exchange(places, 0));
  if (places > Number::kMostPlaces) {
    digits = roundedQuotient(digits, wideTenTo(places - Number::kMostPlaces));
    places = Number::kMostPlaces;
  }
  for (; places > 0 && digits % 10 == 0; --places) digits /= 10;
  if (!fitsDigits(digits, wideTenTo(kNumberDigits))) return std::nullopt;
  Int128 narrow = 0;
  for (const char digit : mpz_class(abs(digits)).get_str()) narrow = narrow * 10 + (digit - '0');
  return Number(digits < 0 ? -narrow : narrow, places);
}

bool multiplyNarrow(Int128 a, Int128 b, Int128& product) {
  if (a == static_cast<std::int64_t>(a) && b == static_cast<std::int64_t>(b)) {
    product = Int128{static_cast<std::int64_t>(a)} * static_cast<std::int64_t>(b);  // below 1e38
    return true;
  }
  return !__builtin_mul_overflow(a, b, &product) && fitsDigits(product, kTenTo.back());
}

}  // namespace

std::optional<Number> Number::parse(std::string_view text) {
  constexpr std::size_t kLongest = 400;
  constexpr int kLargestExponent = 1000;
  const bool minus = text.starts_with('-');
  if (minus || text.starts_with('+')) text.remove_prefix(1);
  std::uint64_t small = 0;
  std::size_t point = std::string_view::npos;
  std::size_t end = 0;
  for (; end < text.size(); ++end) {
    if (text[end] >= '0' && text[end] <= '9') {
      small = small * 10 + (text[end] - '0');
    } else if (text[end] == '.' && point > end) {
      point = end;
    } else {
      break;
    }
  }
  const bool hasPoint = point < end;
  if (end == (hasPoint ? 1U : 0U) || end > kLongest) return std::nullopt;
  const int places = hasPoint ? static_cast<int>(end - point - 1) : 0;
  if (end == text.size() && end <= kMostPlaces)
    return Number(minus ? -Int128{small} : Int128{small}, places);

  int exponent = 0;
  if (end < text.size()) {
    if (text[end] != 'e' && text[end] != 'E') return std::nullopt;
    std::string_view written = text.substr(end + 1);
    if (written.starts_with('+') && !written.starts_with("+-")) written.remove_prefix(1);
    const auto [stop, error] = std::from_chars(written.begin(), written.end(), exponent);
    if (error != std::errc() || stop != written.end()) return std::nullopt;
  }
  std::string digits(text.substr(0, end));
  std::erase(digits, '.');
  return narrowed(mpz_class(digits, 10) * (minus ? -1 : 1),
                  places - std::clamp(exponent, -kLargestExponent, kLargestExponent));
}

std::optional<Number> Number::plus(Number other) const {
  const int places = std::max(places_, other.places_);
  Int128 mine = 0;
  Int128 theirs = 0;
  if (multiplyNarrow(digits_, kTenTo[places - places_], mine) &&
      multiplyNarrow(other.digits_, kTenTo[places - other.places_], theirs) &&
      !__builtin_add_overflow(mine, theirs, &mine) && fitsDigits(mine, kTenTo.back())) {
    return Number(mine, places);
  }
  return narrowed(wide(digits_) * wideTenTo(places - places_) +
                      wide(other.digits_) * wideTenTo(places - other.places_),
                  places);
}

std::optional<Number> Number::times(Number other) const {
  const int places = places_ + other.places_;
  Int128 product = 0;
  if (!multiplyNarrow(digits_, other.digits_, product))
    return narrowed(wide(digits_) * wide(other.digits_), places);
  if (places <= kMostPlaces) return Number(product, places);
  return Number(roundedQuotient(product, kTenTo[places - kMostPlaces]), kMostPlaces);
}

std::optional<Number> Number::dividedBy(Number other) const {
  if (other.digits_ < 0) return negated().dividedBy(other.negated());
  // Cents and the like need only another place for the point.
  for (int power = 0;
       power + places_ <= kMostPlaces && other.places_ == 0 && kTenTo[power] <= other.digits_;
       ++power) {
    if (kTenTo[power] == other.digits_) return Number(digits_, places_ + power);
  }
  const int shift = kMostPlaces - places_ + other.places_;
  if (Int128 dividend = 0; multiplyNarrow(digits_, kTenTo[shift], dividend)) {
    return Number(roundedQuotient(dividend, other.digits_), kMostPlaces);
  }
  return narrowed(roundedQuotient<mpz_class>(wide(digits_) * wideTenTo(shift), wide(other.digits_)),
                  kMostPlaces);
}

std::optional<Number> Number::rounded(int places) const {
  if (places >= places_) return *this;
  if (places_ - places > kNumberDigits) return Number();
  const Int128 digits = roundedQuotient(digits_, kTenTo[places_ - places]);
  return places >= 0 ? Number(digits, places) : Number(digits).times(Number(kTenTo[-places]));
}

std::strong_ordering Number::compare(Number other) const {
  if (places_ > other.places_) return 0 <=> other.compare(*this);
  Int128 mine = 0;
  if (!multiplyNarrow(digits_, kTenTo[other.places_ - places_], mine)) return sign() <=> 0;
  return mine <=> other.digits_;
}

std::optional<int> Number::toInt() const {
  const Int128 whole = digits_ / kTenTo[places_];
  if (whole * kTenTo[places_] != digits_ || !fitsDigits(whole, kTenTo[9])) return std::nullopt;
  return static_cast<int>(whole);
}

std::optional<Decimal> Number::toAmount() const {
  constexpr int kPlaces = 9;
  Int128 billionths = 0;
  if (places_ > kPlaces) {
    billionths = roundedQuotient(digits_, kTenTo[places_ - kPlaces]);
  } else if (!multiplyNarrow(digits_, kTenTo[kPlaces - places_], billionths)) {
    return std::nullopt;
  }
  if (!fitsDigits(billionths, kTenTo[18 + kPlaces])) return std::nullopt;
  return Decimal::fromBillionths(billionths);
}

std::string Number::toString() const {
  std::string text = fmt::format("{:0{}}", digits_ < 0 ? -digits_ : digits_, places_ + 1);
  text.insert(text.size() - places_, 1, '.');
  text.resize(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return digits_ < 0 ? '-' + text : text;
}

}  // namespace tidemark
