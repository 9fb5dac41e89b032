#pragma once

#include <map>
#include <string>
#include <vector>

#include "engine/domain/revision.h"

namespace tidemark {

// Someone else's totals. They may be coarser than ours: by day, or by only some of the keys.
struct OutsideTotals {
  std::string name;                    // of their file, for messages
  std::vector<std::size_t> keyFields;  // indexes into fields.keys, ascending
  bool hasTimes = false;               // if not, each row's window is all of time
  bool hasCounts = false;
  bool hasSums = false;
  // If ours tumble, their periods are made of whole windows and never overlap. If not, each is one
  // window.
  std::map<WindowKey, Totals> rows;
};

}  // namespace tidemark
