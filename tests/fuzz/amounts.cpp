#include <algorithm>

#include "engine/base/text.h"
#include "engine/format/values.h"
#include "tests/fuzz/fuzzing.h"

void tidemark::fuzz::tryInput(std::string_view input) {
  std::string swapped(input);
  std::ranges::transform(input, swapped.begin(), [](char c) {
    if (c == '.') return ',';
    return c == ',' ? '.' : c;
  });
  const std::optional<Decimal> point = amountWith(DecimalMark::Point, input);
  const std::optional<Decimal> comma = amountWith(DecimalMark::Comma, swapped);
  const bool hasLetters = input.find_first_of("rs") != std::string_view::npos;  // kr.1 is 1
  require(!point || !comma || point == comma || hasLetters);
  if (const std::optional<Decimal> plain = Decimal::parseAmount(input)) require(point == plain);
  if (point) {
    require(Decimal::parseAmount(point->toString()) == point);
    require(amountWith(DecimalMark::Point, describeAmount(*point)) == point);
  }
  for (const DecimalMark mark : {DecimalMark::Unknown, DecimalMark::Point, DecimalMark::Comma}) {
    const ValueFormat format({}, {.decimalMark = mark});
    require(format.amount(input) || !format.amountFault(input).empty());
  }
}
