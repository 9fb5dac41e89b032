#pragma once

#include <map>
#include <string>
#include <vector>

#include "engine/config/pipeline.h"
#include "engine/domain/dialect.h"
#include "engine/domain/outside_totals.h"

// Reads someone else's totals from a CSV file with a header. Each function throws UsageError.

namespace tidemark {

// The name of their column for each role. An empty name says that they have none.
using ColumnRoles = std::map<std::string, std::string>;

// window_start, window_end, date, count, sum, and key.NAME for each key field.
[[nodiscard]] std::vector<std::string> columnRolesOf(const Pipeline& pipeline);

struct OutsideColumns {
  std::vector<std::string> names;
  std::vector<std::string> firstRow;  // empty if there is none
  ColumnRoles guessed;                // by their names, for every role
};
[[nodiscard]] OutsideColumns readOutsideColumns(const std::string& path, const Pipeline& pipeline);

struct OutsideFile {
  std::string path;
  ColumnRoles columns;           // roles that are left out are guessed
  std::optional<TimeZone> zone;  // of its dates and local times; none: the pipeline's
};
// `ofStore` holds where neither the file nor the pipeline shows how dates and sums are written.
[[nodiscard]] OutsideTotals readOutsideTotals(const OutsideFile& file, const Pipeline& pipeline,
                                              const Conventions& ofStore);

}  // namespace tidemark
