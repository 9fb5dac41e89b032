#pragma once

#include <iosfwd>

#include "engine/advisor/recommendation.h"
#include "engine/output/listing.h"

namespace tidemark {

// One row for each forecast, as CSV or JSON. Scripts depend on the fields; docs/advisor.md lists
// them.
void writeForecasts(std::ostream& out, Format format, const LatenessAnalysis& analysis,
                    const Goal& goal);

// For people: what was read, and the forecasts in line with the recommended one.
void writeAnalysisTables(std::ostream& out, const LatenessAnalysis& analysis,
                         const Recommendation& advice);

// For people: the recommendation, its lines for the pipeline file, and the warnings.
void writeRecommendation(std::ostream& out, const LatenessAnalysis& analysis,
                         const Recommendation& advice);

}  // namespace tidemark
