#pragma once

#include <map>
#include <string>
#include <vector>

#include "engine/config/pipeline.h"
#include "engine/domain/dialect.h"
#include "engine/domain/revision.h"

namespace tidemark {

// Someone else's totals. They may be coarser than ours: by day, or by only some of the keys.
struct OutsideTotals {
  std::vector<std::size_t> keyFields;  // indexes into fields.keys, ascending
  bool hasTimes = false;               // if not, each row's window is all of time
  bool hasCounts = false;
  bool hasSums = false;
  // If ours tumble, their periods are made of whole windows and never overlap. If not, each is one
  // window.
  std::map<WindowKey, Totals> rows;
};

// Reads a CSV file with a header. `ofStore` holds where neither the file nor the pipeline shows how
// dates and sums are written. `zone` overrides the pipeline's. Throws UsageError, naming the line
// and the column.
[[nodiscard]] OutsideTotals readOutsideTotals(const std::string& path, const Pipeline& pipeline,
                                              const std::optional<TimeZone>& zone,
                                              const Conventions& ofStore);

}  // namespace tidemark
