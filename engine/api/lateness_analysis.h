#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/config/pipeline.h"
#include "engine/domain/health.h"
#include "engine/domain/units.h"

// What other lateness settings would have done to the same records. docs/advisor.md says which
// figures are exact.

namespace tidemark {

// The two settings that the advisor chooses.
struct LatenessChoice {
  Duration outOfOrderness{};
  Duration allowed{};

  [[nodiscard]] static LatenessChoice of(const Pipeline& pipeline) {
    return {pipeline.watermark.outOfOrderness, pipeline.lateness.allowed};
  }
  [[nodiscard]] Duration total() const { return outOfOrderness + allowed; }
  // The pipeline with these, and with a cutoff and a retention that are no shorter than `allowed`.
  [[nodiscard]] Pipeline appliedTo(Pipeline pipeline) const;
  auto operator<=>(const LatenessChoice&) const = default;
};

// Some events and their money.
struct Portion {
  std::int64_t count = 0;
  Decimal sum;
  Decimal gross;  // without signs, so that a late refund does not hide a late sale

  [[nodiscard]] double shareOfEvents(const Portion& whole) const {
    return ratioOf(count, whole.count);
  }
  [[nodiscard]] double shareOfMoney(const Portion& whole) const;
  friend Portion operator+(const Portion& a, const Portion& b) {
    return {a.count + b.count, a.sum + b.sum, a.gross + b.gross};
  }
  Portion& operator+=(const Portion& other) { return *this = *this + other; }
};

// A run with some lateness settings, on a new store, with no operator.
struct Forecast {
  LatenessChoice choice;
  Portion onTime;
  Portion late;
  Portion tooLate;
  Portion pastCutoff;
  Portion expired;
  std::int64_t duplicates = 0;
  std::int64_t conflicts = 0;
  std::int64_t corrections = 0;
  std::int64_t peakStateBytes = 0;
  // Mean clock times from a window's end. Absent if the watermark never completed one.
  std::optional<Duration> toOnTime;
  std::optional<Duration> toFinal;

  [[nodiscard]] Portion counted() const { return onTime + late; }
  [[nodiscard]] Portion missed() const { return tooLate + pastCutoff + expired; }
  // Those whose fate is a matter of waiting.
  [[nodiscard]] Portion events() const { return counted() + missed(); }
};

// How late the events of a partition, a key or a whole recording came, and what the pipeline's own
// lateness settings made of them.
struct LatenessProfile {
  struct Bin {
    std::int64_t onTime = 0;
    std::int64_t late = 0;
    std::int64_t missed = 0;

    [[nodiscard]] std::int64_t events() const { return onTime + late + missed; }
  };

  std::string name;
  Bin total;
  std::vector<Bin> bins;  // two for each doubling of the lateness
  Histogram lateness;
  Duration longest{};

  void add(Duration delay, Fate fate);
  // The least lateness of a bin. That of the next is its limit.
  [[nodiscard]] static Duration startOfBin(std::size_t bin);
  // Never more than the longest.
  [[nodiscard]] Duration percentile(double percent) const;
};

// What is the same under all lateness settings.
struct RecordingFacts {
  std::optional<TimeRange> clock;  // from the first arrival to the last
  std::int64_t records = 0;
  std::int64_t heartbeats = 0;
  std::int64_t filtered = 0;
  std::int64_t invalid = 0;
  std::int64_t future = 0;
  bool showsDelays = true;  // or else nothing ever arrived after the newest event time
};

// Each `allowed` is tried with each `outOfOrderness`. Both ascend.
struct WaitGrid {
  std::vector<Duration> outOfOrderness;
  std::vector<Duration> allowed;

  [[nodiscard]] bool holds(LatenessChoice choice) const;
};

struct LatenessAnalysis {
  Pipeline pipeline;
  RecordingFacts recording;
  WaitGrid grid;
  std::vector<Forecast>
      forecasts;  // by lateness settings: those of the grid, and the pipeline's own
  // Longer lateness settings than this have no forecast, as following them took more than
  // store.max_state.
  std::optional<Duration> longestFollowed;
  std::int64_t tooLateAfterEnd = 0;  // under the pipeline's own lateness settings

  LatenessProfile overall;
  std::vector<LatenessProfile> partitions;
  std::vector<LatenessProfile> keys;
  bool profilesAllPartitions = true;
  bool profilesAllKeys = true;

  // Null if they were not tried.
  [[nodiscard]] const Forecast* find(LatenessChoice choice) const;
  [[nodiscard]] const Forecast& present() const { return *find(LatenessChoice::of(pipeline)); }
  // As `status` would show them.
  // Amounts of several units have no one total to be a share of.
  [[nodiscard]] bool weighsAmounts() const {
    return pipeline.hasAmounts() && !Units(pipeline).field();
  }
  [[nodiscard]] FateCounts fatesOf(const Forecast& forecast) const;
};

}  // namespace tidemark
