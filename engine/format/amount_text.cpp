#include "engine/format/amount_text.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <array>
#include <span>

#include "engine/base/text.h"
#include "engine/domain/currency.h"

namespace tidemark {
namespace {

using Spellings = std::span<const std::string_view>;

constexpr auto kAmountSpaces = std::to_array<std::string_view>({" ", "\u00A0", "\u202F", "\u2009"});
constexpr auto kApostrophes = std::to_array<std::string_view>({"'", "’"});
constexpr auto kMinusSigns = std::to_array<std::string_view>({"-", "−", "–"});

bool takeLeading(std::string_view& text, Spellings spellings) {
  const auto found = std::ranges::find_if(
      spellings, [&](auto one) { return text.starts_with(one.front()) && text.starts_with(one); });
  if (found != spellings.end()) text.remove_prefix(found->size());
  return found != spellings.end();
}

bool takeTrailing(std::string_view& text, Spellings spellings) {
  const auto found = std::ranges::find_if(
      spellings, [&](auto one) { return text.ends_with(one.back()) && text.ends_with(one); });
  if (found != spellings.end()) text.remove_suffix(found->size());
  return found != spellings.end();
}

// 100,- and 100.-- have a dash in place of their cents, and are not negative.
bool takeDashForCents(std::string_view& text) {
  std::string_view rest = text;
  while (takeTrailing(rest, kMinusSigns)) {
  }
  const bool found = rest.size() < text.size() && rest.size() >= 2 &&
                     (rest.back() == '.' || rest.back() == ',') &&
                     absl::ascii_isdigit(rest[rest.size() - 2]);
  if (found) text = rest;
  return found;
}

// Takes away what surrounds the digits, in any order: one sign and one currency at most.
std::optional<bool> takeSignAndCurrency(std::string_view& text, WrittenCurrency& written) {
  int signs = 0;
  int currencies = 0;
  bool negative = false;
  const auto take = [&](Spellings spellings) {
    return takeLeading(text, spellings) || takeTrailing(text, spellings);
  };
  while (!text.empty() && !(absl::ascii_isdigit(text[0]) && absl::ascii_isdigit(text.back()))) {
    if (take(kAmountSpaces) || takeDashForCents(text)) continue;
    if (text.size() > 1 && text.front() == '(' && text.back() == ')') {
      text = text.substr(1, text.size() - 2);
      negative = true;
      ++signs;
    } else if (take(kMinusSigns)) {
      negative = true;
      ++signs;
    } else if (text.starts_with('+')) {
      text.remove_prefix(1);
      ++signs;
    } else if (const std::string_view before = text; take(currencySpellings())) {
      const std::string_view taken = text.data() == before.data()
                                         ? before.substr(text.size())
                                         : before.substr(0, before.size() - text.size());
      written = static_cast<WrittenCurrency>(std::ranges::find(currencySpellings(), taken) -
                                             currencySpellings().begin() + 1);
      ++currencies;
    } else {
      break;
    }
    if (signs > 1 || currencies > 1) return std::nullopt;
  }
  return negative;
}

std::size_t moveDigits(std::string_view& text, std::string& into) {
  const std::size_t count = std::ranges::find_if_not(text, absl::ascii_isdigit) - text.begin();
  into.append(text.substr(0, count));
  text.remove_prefix(count);
  return count;
}

// Groups are threes, or as in India twos before the last three. Otherwise 1.5 could be read as 15.
bool moveWholePart(std::string_view& text, std::string_view otherMark, std::string& into) {
  const bool leadingZero = text.starts_with('0');
  const std::size_t first = moveDigits(text, into);
  std::string_view after = text;
  if (!takeLeading(after, {&otherMark, 1}) && !takeLeading(after, kAmountSpaces) &&
      !takeLeading(after, kApostrophes)) {
    return true;
  }
  const std::string_view grouping = text.substr(0, text.size() - after.size());
  std::size_t middle = 0;
  std::size_t last = 0;
  while (takeLeading(text, {&grouping, 1})) {
    if (middle != 0 && last != middle) return false;
    middle = last;
    last = moveDigits(text, into);
    if (last != 3 && (last != 2 || grouping != ",")) return false;
  }
  return !leadingZero && first >= 1 && first <= (middle == 2 ? 2 : 3) && last == 3;
}

}  // namespace

std::optional<std::string> plainAmount(std::string_view text, DecimalMark mark) {
  if (std::ranges::none_of(text, absl::ascii_isdigit)) return std::nullopt;
  const bool comma = mark == DecimalMark::Comma;
  WrittenCurrency currency = 0;
  const std::optional<bool> negative = takeSignAndCurrency(text, currency);
  if (!negative) return std::nullopt;
  std::string plain = *negative ? "-" : "";
  if (!moveWholePart(text, comma ? "." : ",", plain)) return std::nullopt;
  if (text.starts_with(comma ? ',' : '.')) {
    text.remove_prefix(1);
    moveDigits(text, plain += '.');
  }
  if (!text.empty() && text[0] != 'e' && text[0] != 'E') return std::nullopt;
  return plain.append(text);
}

WrittenCurrency currencyWrittenIn(std::string_view amount) {
  WrittenCurrency currency = 0;
  amount = trimmed(amount);
  takeSignAndCurrency(amount, currency);
  return currency;
}

}  // namespace tidemark
