#pragma once

#include <bitset>

#include "engine/api/lateness_grid.h"

namespace tidemark {

// Some of the lateness settings that are being tried, by index. Whatever the engine would know or
// do under some lateness settings and not under others is held with one of these, and so is worked
// out for all at once.
using CandidateSet = std::bitset<kMostCandidates>;

// The engine's Frontiers, for every candidate. Which partitions are idle does not depend on the
// lateness settings, so each one's watermark is the same one, less its own out_of_orderness.
class CandidateStages {
 public:
  CandidateStages(const Pipeline& pipeline, const std::vector<LatenessChoice>& candidates);

  [[nodiscard]] const CandidateSet& all() const { return all_; }
  // With no out_of_orderness.
  [[nodiscard]] Time watermark() const { return watermark_; }
  void follow(Time watermark) { watermark_ = watermark; }

  // Those under which a window with this end has reached the stage, or a later one.
  [[nodiscard]] CandidateSet complete(Time end) const {
    return passed(complete_, end) | ended(end);
  }
  [[nodiscard]] CandidateSet closed(Time end) const { return passed(closed_, end) | ended(end); }
  [[nodiscard]] CandidateSet pastCutoff(Time end) const { return passed(cutoff_, end); }
  [[nodiscard]] CandidateSet expired(Time end) const { return passed(expired_, end); }
  [[nodiscard]] CandidateSet forgotten(Time end) const { return passed(forgotten_, end); }
  [[nodiscard]] CandidateSet closedByWatermark(Time end) const { return passed(closed_, end); }

  // Under `holders`, the end of input has to close every window up to this end.
  void noteWindow(Time end, const CandidateSet& holders);
  void endInput();

 private:
  // A value for each candidate.
  class Thresholds {
   public:
    Thresholds() = default;
    explicit Thresholds(const std::vector<Duration>& values);
    // Those whose value is no more than `level`.
    [[nodiscard]] const CandidateSet& reachedBy(Duration level) const;

   private:
    std::vector<Duration> values_;         // ascending
    std::vector<CandidateSet> first_{{}};  // the holders of the first so many values
  };

  [[nodiscard]] const CandidateSet& passed(const Thresholds& lags, Time end) const {
    return lags.reachedBy(watermark_ - end);
  }
  [[nodiscard]] const CandidateSet& ended(Time end) const { return ended_.reachedBy(Time() - end); }

  CandidateSet all_;
  Time watermark_ = kDistantPast;
  Thresholds complete_;
  Thresholds closed_;
  Thresholds cutoff_;
  Thresholds expired_;
  Thresholds forgotten_;
  Thresholds ended_;  // negated, as a later frontier takes in more windows
  Time lastEndOfAll_ = kDistantPast;
  std::vector<Time> lastEnds_;
};

}  // namespace tidemark
