#pragma once

#include <iosfwd>

#include "engine/api/comparison.h"

// The report for finance: one HTML page that needs no other file.

namespace tidemark {

// What to ask a store for a report of these results.
[[nodiscard]] CompareRequest reportRequest(const ResultFilter& filter, const TimeZone& zone,
                                           std::optional<std::vector<std::size_t>> groupBy);

void writeReportPage(std::ostream& out, const Pipeline& pipeline, const CompareRequest& request,
                     const Comparison& comparison, Time madeAt);

}  // namespace tidemark
