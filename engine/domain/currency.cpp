#include "engine/domain/currency.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "engine/base/text.h"

namespace tidemark {

namespace {

// A list, not any letters: 5K, 5 MIO and 5 CR do not mean 5.
constexpr auto kCurrencies = std::to_array<std::string_view>(
    {"US$", "CA$", "AU$", "NZ$", "HK$", "MX$", "R$",  "A$",  "C$",  "S$",  "$",   "€",
     "£",   "¥",   "￥",  "₹",   "₽",   "₩",   "₺",   "₪",   "₫",   "₴",   "₦",   "₱",
     "฿",   "円",  "元",  "zł",  "Kč",  "kr.", "kr",  "Ft",  "Fr.", "Rs.", "Rs",  "lei",
     "AED", "ARS", "AUD", "BGN", "BRL", "CAD", "CHF", "CLP", "CNY", "COP", "CZK", "DKK",
     "EGP", "EUR", "GBP", "HKD", "HUF", "IDR", "ILS", "INR", "JPY", "KES", "KRW", "MXN",
     "MYR", "NGN", "NOK", "NZD", "PHP", "PKR", "PLN", "RON", "RUB", "SAR", "SEK", "SGD",
     "THB", "TRY", "TWD", "UAH", "USD", "VND", "ZAR"});

constexpr auto kCodesOfSymbols = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"US$", "USD"},
     {"CA$", "CAD"},
     {"AU$", "AUD"},
     {"NZ$", "NZD"},
     {"HK$", "HKD"},
     {"MX$", "MXN"},
     {"R$", "BRL"},
     {"A$", "AUD"},
     {"C$", "CAD"},
     {"S$", "SGD"},
     {"$", "USD CAD AUD NZD HKD MXN SGD TWD ARS CLP COP"},
     {"€", "EUR"},
     {"£", "GBP EGP"},
     {"¥", "JPY CNY"},
     {"￥", "JPY CNY"},
     {"₹", "INR"},
     {"₽", "RUB"},
     {"₩", "KRW"},
     {"₺", "TRY"},
     {"₪", "ILS"},
     {"₫", "VND"},
     {"₴", "UAH"},
     {"₦", "NGN"},
     {"₱", "PHP"},
     {"฿", "THB"},
     {"円", "JPY"},
     {"元", "CNY TWD"},
     {"zł", "PLN"},
     {"Kč", "CZK"},
     {"kr.", "DKK NOK SEK"},
     {"kr", "DKK NOK SEK"},
     {"Ft", "HUF"},
     {"Fr.", "CHF"},
     {"Rs.", "INR PKR"},
     {"Rs", "INR PKR"},
     {"lei", "RON"}});

bool isSameButForCase(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, absl::ascii_toupper, absl::ascii_toupper);
}

// With spaces between them. What is no symbol stands for itself.
std::string codesOf(std::string_view currency) {
  for (const auto& [symbol, codes] : kCodesOfSymbols) {
    if (isSameButForCase(symbol, currency)) return std::string(codes);
  }
  return absl::AsciiStrToUpper(std::string(currency));
}

// $ gives way to USD, so that CAD no longer agrees.
void narrow(std::string& kept, std::string_view seen) {
  if (seen.empty() || kept == seen) return;
  if (kept.empty() || codesOf(seen).size() < codesOf(kept).size()) kept = seen;
}

}  // namespace

std::span<const std::string_view> currencySpellings() {
  return kCurrencies;
}

std::string_view spellingOf(WrittenCurrency currency) {
  return currency == 0 ? "" : kCurrencies.at(currency - 1);
}

bool isCurrencySpelling(std::string_view text) {
  return std::ranges::any_of(kCurrencies,
                             [&](std::string_view one) { return isSameButForCase(one, text); });
}

bool currenciesAgree(std::string_view a, std::string_view b) {
  if (a.empty() || b.empty() || isSameButForCase(a, b)) return true;
  const std::string ofA = codesOf(a) + ' ';
  const std::string ofB = ' ' + codesOf(b) + ' ';
  if (!isCurrencySpelling(a) || !isCurrencySpelling(b)) return false;
  for (std::size_t at = 0; at < ofA.size(); at += 4) {
    if (ofB.find(' ' + ofA.substr(at, 4)) != std::string::npos) return true;
  }
  return false;
}

std::string KeptCurrencies::objection(std::string_view unit, std::string_view named,
                                      std::string_view written) const {
  const auto kept = std::ranges::lower_bound(byUnit_, unit, {}, &Kept::unit);
  if (kept == byUnit_.end() || kept->unit != unit) return {};
  if (!currenciesAgree(kept->named, named)) return describeOtherCurrency(kept->named);
  if (!currenciesAgree(kept->written, written)) return describeOtherCurrency(kept->written);
  if (!written.empty() && !currenciesAgree(kept->named, written) && isCurrencySpelling(kept->named))
    return describeOtherCurrency(kept->named);
  return {};
}

void KeptCurrencies::keep(std::string_view unit, std::string_view named, std::string_view written) {
  auto kept = std::ranges::lower_bound(byUnit_, unit, {}, &Kept::unit);
  if (kept == byUnit_.end() || kept->unit != unit) kept = byUnit_.insert(kept, {std::string(unit)});
  narrow(kept->named, named);
  narrow(kept->written, written);
}

const std::string& KeptCurrencies::shownFor(std::string_view unit, bool ofField) const {
  const Kept& kept = *std::ranges::lower_bound(byUnit_, unit, {}, &Kept::unit);
  return ofField || kept.written.empty() ? kept.named : kept.written;
}

std::string describeOtherCurrency(std::string_view counted) {
  return fmt::format("the currency is not {}, which is the one counted (see fields.currency)",
                     printable(counted, 20));
}

}  // namespace tidemark
