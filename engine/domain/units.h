#pragma once

#include "engine/domain/key.h"
#include "engine/domain/totals.h"

namespace tidemark {

// currency, Currency Code, payment.ccy
[[nodiscard]] bool isNamedLikeCurrency(std::string_view field);

// Which part of a key says what its amounts are measured in, if any does.
class Units {
 public:
  Units() = default;
  explicit Units(const Pipeline& pipeline);

  // An index into fields.keys.
  [[nodiscard]] std::optional<std::size_t> field() const { return field_; }
  // Empty if there are no units, or the key is not known.
  [[nodiscard]] std::string of(std::string_view key) const;
  // "1,234.50 EUR"
  [[nodiscard]] std::string describe(Decimal amount, std::string_view key) const;
  [[nodiscard]] std::string describeChange(Decimal change, std::string_view key) const;

 private:
  std::optional<std::size_t> field_;
};

// The figure, and after it the unit, made printable, unless that is empty.
[[nodiscard]] std::string withUnit(std::string figure, std::string_view unit);

struct UnitSum {
  std::string unit;
  Decimal sum;

  bool operator==(const UnitSum&) const = default;
  static auto packed(auto& self) { return std::tie(self.unit, self.sum); }
};

// The count and the sums of events that may have several keys, and so several units.
class UnitTotals {
 public:
  std::int64_t count = 0;

  UnitTotals() = default;
  // Without an amount, they have no unit either.
  UnitTotals(std::int64_t events, std::optional<Decimal> amount, const Units& units = {},
             std::string_view key = {});

  // Nothing if it spans several units.
  [[nodiscard]] std::optional<Decimal> sum() const {
    return byUnit_.size() > 1 || isMixed_ != 0 ? std::nullopt : std::optional(sum_);
  }
  // By unit. Empty if there are no units.
  [[nodiscard]] const std::vector<UnitSum>& byUnit() const { return byUnit_; }
  // The same, but with one sum and no unit if there are no units.
  [[nodiscard]] std::vector<UnitSum> sums() const;
  [[nodiscard]] bool hasAmount() const;
  // "10.00 EUR and 5.00 USD"
  [[nodiscard]] std::string describeSums() const;
  [[nodiscard]] std::string describeChanges() const;
  // For what was added up before the store had units.
  void forgetSumWithoutUnits() { isMixed_ = byUnit_.empty() && sum_ != Decimal() ? 1 : 0; }

  UnitTotals& operator+=(const UnitTotals& other);
  friend UnitTotals operator-(UnitTotals a, UnitTotals b);
  bool operator==(const UnitTotals&) const = default;
  static auto packed(auto& self) {
    return std::tie(self.count, self.sum_, self.isMixed_, self.byUnit_);
  }

 private:
  Decimal sum_;
  std::int64_t isMixed_ = 0;  // stores of format 1 have a zero in this place
  std::vector<UnitSum> byUnit_;
};

}  // namespace tidemark
