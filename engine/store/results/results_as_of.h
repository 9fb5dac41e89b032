#pragma once

#include "engine/store/results/revision_table.h"

// The queries of revision_table.h for a filter that has `asOf`. They follow each result's revisions
// back from the latest, so they cost by what has been written since.

namespace tidemark {

[[nodiscard]] std::int64_t countResultsAsOf(Database& db, const ResultFilter& filter);
void visitResultsAsOf(Database& db, const ResultFilter& filter, Order<ResultColumn> order,
                      Page page, const Visitor<Result>& visit);
void visitResultValuesAsOf(Database& db, const ResultFilter& filter,
                           const Visitor<ResultValue>& visit);

// Of the frontiers, only `closed` and `cutoff` are those of that time.
[[nodiscard]] Frontiers frontiersAsOf(Database& db, Time clock);

}  // namespace tidemark
