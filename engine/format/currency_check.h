#pragma once

#include "engine/domain/currency.h"
#include "engine/format/decoder.h"
#include "engine/format/field_map.h"
#include "engine/format/problem.h"

namespace tidemark {

// Looks in the first records of an input for a field that is named like a currency, and for amounts
// in two currencies that would enter one sum.
class CurrencyCheck {
 public:
  // `field` is the one that the store's earlier inputs had, if any.
  CurrencyCheck(const Pipeline& pipeline, Dialect dialect, const std::string& field);

  // `fields` has the record loaded.
  void add(const RawRecord& raw, FieldMap& fields);
  [[nodiscard]] const std::string& field() const { return dialect_.conventions.currencyField; }
  [[nodiscard]] const std::optional<Problem>& problem() const { return problem_; }

 private:
  void lookForField(FieldMap& fields);
  void noteSecond(const Record& record, const std::string& unit);

  Pipeline pipeline_;
  Dialect dialect_;
  bool wantsField_;
  std::optional<Decoder> decoder_;
  KeptCurrencies kept_;

  std::optional<Problem> problem_;
};

}  // namespace tidemark
