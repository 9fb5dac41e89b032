#pragma once

#include <optional>
#include <span>
#include <vector>

#include "engine/config/pipeline.h"
#include "engine/domain/ledger.h"

namespace tidemark {

// Gathers what happens into samples of kSampleSpan, and into totals.
class HealthMeter {
 public:
  HealthMeter(EngineOutput& output, const Health& saved);

  // Where to count something that happens at `clock`. Before there is a clock, that is the totals.
  [[nodiscard]] Activity& activityAt(std::optional<Time> clock) {
    if (!clock) return totals_;
    if (!sample_) begin(*clock);
    lastActive_ = *clock;
    return sample_->activity;
  }
  // After activityAt().
  void noteLag(Duration lag) { sample_->watermarkLag = std::max(sample_->watermarkLag, {lag}); }

  // Whether the sample must be finished before the clock moves to `clock`.
  [[nodiscard]] bool endsBy(Time clock) const { return sample_ && clock >= sample_->span.to; }
  // Gives the sample, if there is one, to the ledger.
  void finish(std::span<const PartitionHealth> partitions, const WatermarkSettings& settings,
              std::int64_t stateBytes, const Backlog& backlog);

  [[nodiscard]] Activity totals() const;

 private:
  void begin(Time clock);

  EngineOutput& output_;
  Activity totals_;  // without the sample
  std::optional<HealthSample> sample_;
  Time lastActive_;
  std::vector<std::int64_t> recordsSampled_;  // by partition
};

}  // namespace tidemark
