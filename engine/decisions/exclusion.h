#pragma once

#include <vector>

#include "engine/domain/decision.h"
#include "engine/store/exclusion_table.h"

namespace tidemark {

// The counted records that a request takes out of the results, or that an undo brings back.
struct Exclusion {
  std::vector<ExcludedRecord> records;  // in order
  std::vector<Recount> recounts;
  BlockId recountedUpTo = 0;
  AuditId after = 0;         // lastChangeOfExclusions(), when the recounts were made
  std::int64_t waiting = 0;  // records that were left out, as their session is open

  static auto packed(auto& self) {
    return std::tie(self.records, self.recounts, self.recountedUpTo, self.after, self.waiting);
  }
};

struct FoundExclusion {
  Exclusion exclusion;
  std::vector<EntryId> entries;  // applied ones
  bool named = false;
  std::string note;
};

// Of the events among the first `lastRecord` records. Throws Refusal if a named event is not in the
// results, or if the raw records have expired.
[[nodiscard]] FoundExclusion findExclusion(Database& db, const Decision& decision,
                                           RecordNumber lastRecord, const Progress& progress);

// What the records of the blocks after `after` add to the recounts. Moves `after` to the last.
[[nodiscard]] std::vector<Recount> recountSince(Database& db, const Exclusion& exclusion,
                                                BlockId& after);

}  // namespace tidemark
