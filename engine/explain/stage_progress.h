#pragma once

#include <cstdint>
#include <string_view>

#include "engine/domain/decision.h"
#include "engine/domain/health.h"

namespace tidemark {

// For a stage of many small steps: reports the first, and then one now and then.
class StageProgress {
 public:
  StageProgress(const Progress& progress, std::string_view stage, std::int64_t total)
      : progress_(progress), stage_(stage), total_(total) {}

  void step(std::int64_t done) {
    if (progress_ && steps_++ % kStepsPerReport == 0) progress_(stage_, ratioOf(done, total_));
  }

 private:
  static constexpr std::int64_t kStepsPerReport = 4096;

  const Progress& progress_;
  std::string_view stage_;
  std::int64_t total_;
  std::int64_t steps_ = 0;
};

}  // namespace tidemark
