#pragma once

#include <string>
#include <string_view>

namespace tidemark {

// The SQL that makes a store's tables. Times are milliseconds since the epoch, keys are JSON
// arrays, and kinds, reasons and statuses are the numbers of their enums. The comment above each
// table says what one of its rows is.

extern const std::string_view kTablesOfBothFormats;
// Those that format 1 lacks, in the schema "main" or "temp".
[[nodiscard]] std::string tablesOfFormat2(std::string_view schema);
extern const std::string_view kGuardsOfFormat2;

}  // namespace tidemark
