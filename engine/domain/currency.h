#pragma once

#include <span>

#include "engine/domain/record.h"
#include "engine/domain/units.h"

namespace tidemark {

// The symbols and codes that an amount may be written with. Of two that begin alike, the longer
// comes first. WrittenCurrency counts them from 1.
[[nodiscard]] std::span<const std::string_view> currencySpellings();
[[nodiscard]] std::string_view spellingOf(WrittenCurrency currency);
[[nodiscard]] bool isCurrencySpelling(std::string_view text);
// Whatever their case. A symbol agrees with each code that uses it: $ with USD, and with CAD.
[[nodiscard]] bool currenciesAgree(std::string_view a, std::string_view b);

// The one currency that a store has for each unit, which it takes from the first event that shows
// one. The amount's own and that of a field named like a currency are kept apart, as the field may
// use other codes, such as 978.
class KeptCurrencies {
 public:
  // Why an event with these cannot be counted, or nothing.
  [[nodiscard]] std::string objection(std::string_view unit, std::string_view named,
                                      std::string_view written) const;
  // There must be no objection.
  void keep(std::string_view unit, std::string_view named, std::string_view written);

  // That of the field or of the amounts, as asked, or else the other. The unit must have one.
  [[nodiscard]] const std::string& shownFor(std::string_view unit, bool ofField) const;

  static auto packed(auto& self) { return std::tie(self.byUnit_); }

 private:
  struct Kept {
    std::string unit;
    std::string named;
    std::string written;

    static auto packed(auto& self) { return std::tie(self.unit, self.named, self.written); }
  };

  std::vector<Kept> byUnit_;  // sorted
};

// The cause of an invalid entry.
[[nodiscard]] std::string describeOtherCurrency(std::string_view counted);

}  // namespace tidemark
