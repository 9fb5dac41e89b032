#include "engine/store/sqlite/bulk_insert.h"

#include <fmt/ranges.h>

#include <vector>

namespace tidemark {

BulkInsert::BulkInsert(std::string_view head, std::size_t columns) {
  const std::string row = fmt::format("({})", fmt::join(std::vector(columns, '?'), ","));
  forOne_ = fmt::format("{} VALUES {}", head, row);
  forMany_ = fmt::format("{} VALUES {}", head, fmt::join(std::vector(kRowsAtOnce, row), ","));
}

}  // namespace tidemark
