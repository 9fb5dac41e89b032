#pragma once

#include "engine/domain/totals.h"

namespace tidemark {

// What one event gives to each measure, as bytes that entries keep too. For each measure there is
// one byte, with its function and whether the value is NULL, and then 16 for a number or a hash.

void appendNullInput(std::string& inputs, Aggregate function);
void appendCountInput(std::string& inputs);
void appendNumberInput(std::string& inputs, Aggregate function, Decimal value);
void appendDistinctInput(std::string& inputs, Hash128 value);

enum class CountedAs : std::uint8_t { Record, Entry };

// Makes `totals` those of one event, and reuses its memory. Distinct counts are left at zero.
void readEventTotals(std::optional<Decimal> amount, std::string_view inputs, CountedAs countedAs,
                     Totals& totals);
// The hash of the value that a measure counts among the distinct ones.
[[nodiscard]] std::optional<Hash128> distinctInput(std::string_view inputs, DistinctId measure);

}  // namespace tidemark
