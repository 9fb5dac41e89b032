#pragma once

#include <map>

#include "engine/api/comparison.h"
#include "engine/store/sqlite/database.h"

// Which events a change of some results is made of.

namespace tidemark {

// A result gained late events among the records after the first number, and up to the second.
using LateRecords = std::map<WindowKey, std::pair<RecordNumber, RecordNumber>>;

// Fills in the cause's ids. `filter.windows` is the range of event time that the results cover.
void findEventIds(Database& db, const ResultFilter& filter, const LateRecords& late,
                  std::int64_t most, ChangeCause& cause, const Progress& progress);

}  // namespace tidemark
