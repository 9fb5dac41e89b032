#pragma once

#include <vector>

#include "engine/domain/decision.h"
#include "engine/store/sqlite/database.h"

namespace tidemark {

// A published result that differs from its raw records.
struct Repair {
  WindowKey windowKey;
  Totals rebuilt;
  RevisionId base = 0;  // the revision that it differed from

  static auto packed(auto& self) { return std::tie(self.windowKey, self.rebuilt, self.base); }
};

// Rebuilds from the journal the windows that overlap `windows`, are closed, and are not past the
// cutoff.
[[nodiscard]] std::vector<Repair> findRepairs(Database& db, TimeRange windows,
                                              const Progress& progress);

}  // namespace tidemark
