#pragma once

#include <functional>

#include "engine/api/lateness_analysis.h"
#include "engine/domain/decision.h"

namespace tidemark {

inline constexpr std::size_t kMostCandidates = 256;

// Throws UsageError if there are too many values to try.
void checkGrid(const WaitGrid& wanted);

// A list of `wanted` that is empty is filled with the pipeline's own value, and with round ones
// that suit the recording. See EventSummary::disorder.
[[nodiscard]] WaitGrid completeGrid(WaitGrid wanted, const Pipeline& pipeline,
                                    const Histogram& disorder);

// Drops the longest values of `allowed` for as long as they count no more than a shorter one.
void dropNeedlessWaits(LatenessAnalysis& analysis);

struct AnalysisPlan {
  WaitGrid grid;       // an empty list is chosen from the records
  TimeRange arrivals;  // as if no other records had come
  Progress progress;
  std::function<void(const std::string&)> notice;
};

}  // namespace tidemark
