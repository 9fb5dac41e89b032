#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "engine/domain/dialect.h"
#include "engine/domain/record.h"

namespace tidemark {

// An amount as people write it, spelled as Decimal reads it: "(1.234,50 €)" gives "-1234.50".
// Nothing if it does not fit `mark`, which must be known. The other mark may only group digits.
[[nodiscard]] std::optional<std::string> plainAmount(std::string_view text, DecimalMark mark);

[[nodiscard]] WrittenCurrency currencyWrittenIn(std::string_view amount);

}  // namespace tidemark
