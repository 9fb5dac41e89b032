#include "engine/domain/units.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <array>

#include "engine/base/text.h"

namespace tidemark {

namespace {

std::string describeEach(const std::vector<UnitSum>& sums, std::string (*describe)(Decimal)) {
  std::vector<std::string> parts;
  parts.reserve(sums.size());
  for (const auto& [unit, sum] : sums) {
    parts.push_back(withUnit(describe(sum), unit.empty() && sums.size() > 1 ? "(no unit)" : unit));
  }
  return someInWords(std::move(parts));
}

}  // namespace

bool isNamedLikeCurrency(std::string_view field) {
  std::string letters = absl::AsciiStrToLower(std::string(field));
  std::erase_if(letters, [](char byte) { return byte == '_' || byte == ' ' || byte == '-'; });
  std::string_view name = letters;
  for (const std::string_view suffix : {".string", "code", "id", "iso", "symbol", "."}) {
    if (name.ends_with(suffix)) name.remove_suffix(suffix.size());
  }
  if (name.ends_with("currency")) return !name.ends_with("concurrency");
  constexpr auto kOthers = std::to_array<std::string_view>(
      {"ccy", "curr", "währung", "waehrung", "devise", "moneda", "moeda", "valuta"});
  return std::ranges::count(kOthers, name.substr(name.rfind('.') + 1)) > 0;
}

Units::Units(const Pipeline& pipeline) {
  const std::vector<std::string>& keys = pipeline.fields.keys;
  if (pipeline.unit.empty() && pipeline.addsAllCurrencies()) return;
  const auto key = pipeline.unit.empty() ? std::ranges::find_if(keys, isNamedLikeCurrency)
                                         : std::ranges::find(keys, pipeline.unit);
  if (key != keys.end()) field_ = key - keys.begin();
}

std::string Units::of(std::string_view key) const {
  if (!field_) return {};
  std::vector<std::string> parts = keyParts(key);
  return *field_ < parts.size() ? std::move(parts[*field_]) : "";
}

std::string Units::describe(Decimal amount, std::string_view key) const {
  return withUnit(describeAmount(amount), of(key));
}

std::string Units::describeChange(Decimal change, std::string_view key) const {
  return withUnit(describeAmountChange(change), of(key));
}

std::string withUnit(std::string figure, std::string_view unit) {
  constexpr std::size_t kLongestUnit = 20;
  if (!unit.empty()) figure += ' ' + printable(unit, kLongestUnit);
  return figure;
}

UnitTotals::UnitTotals(std::int64_t events, std::optional<Decimal> amount, const Units& units,
                       std::string_view key)
    : count(events), sum_(amount.value_or(Decimal())) {
  if (amount && units.field()) byUnit_.push_back({units.of(key), *amount});
}

std::vector<UnitSum> UnitTotals::sums() const {
  return byUnit_.empty() && isMixed_ == 0 ? std::vector<UnitSum>{{"", sum_}} : byUnit_;
}

bool UnitTotals::hasAmount() const {
  return std::ranges::any_of(sums(), [](const UnitSum& one) { return one.sum != Decimal(); });
}

std::string UnitTotals::describeSums() const {
  return describeEach(sums(), describeAmount);
}

std::string UnitTotals::describeChanges() const {
  return describeEach(sums(), describeAmountChange);
}

UnitTotals& UnitTotals::operator+=(const UnitTotals& other) {
  count += other.count;
  sum_ += other.sum_;
  isMixed_ |= other.isMixed_;
  for (const UnitSum& part : other.byUnit_) {
    auto place = std::ranges::lower_bound(byUnit_, part.unit, {}, &UnitSum::unit);
    if (place == byUnit_.end() || place->unit != part.unit)
      place = byUnit_.insert(place, {part.unit});
    place->sum += part.sum;
  }
  return *this;
}

UnitTotals operator-(UnitTotals a, UnitTotals b) {
  b.count = -b.count;
  b.sum_ = Decimal() - b.sum_;
  for (UnitSum& part : b.byUnit_) part.sum = Decimal() - part.sum;
  return a += b;
}

}  // namespace tidemark
