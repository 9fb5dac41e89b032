#pragma once

#include "engine/api/lateness_analysis.h"

namespace tidemark {

struct Goal {
  // Of the events, counted with no recompute.
  Decimal percent = Decimal::fromBillionths(99'900'000'000);
  std::optional<std::int64_t> maxStateBytes;  // or else store.max_state

  [[nodiscard]] bool isMetBy(const Forecast& forecast) const;
  [[nodiscard]] std::string describePercent() const;  // 99.9%
};

struct Recommendation {
  std::optional<LatenessChoice> choice;  // absent if there are no events, or nothing fits the state
  bool meetsGoal = false;                // or else these lateness settings come nearest to it
  std::string headline;
  std::string detail;
  std::vector<std::string> warnings;
};

// Among the lateness settings that meet the goal: the shortest out_of_orderness that has nearly as
// many events on time as the longest has, and with that the shortest `allowed`.
[[nodiscard]] Recommendation recommend(const LatenessAnalysis& analysis, const Goal& goal);

// The lines for the pipeline file, with any other setting that has to rise along with these.
[[nodiscard]] std::string pipelineLines(const Pipeline& pipeline, const Forecast& forecast);

// The same, as KEY=VALUE.
[[nodiscard]] std::vector<std::string> settingsFor(const Pipeline& pipeline,
                                                   const Forecast& forecast);
// With the digits that tell 99.9% from 99.99%. It never rounds up to a target.
[[nodiscard]] std::string describeFineRatio(double share);

}  // namespace tidemark
