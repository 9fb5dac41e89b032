#pragma once

#include "engine/domain/health.h"
#include "ui/charts/axis.h"

namespace tidemark::ui {

// Turns counts of records into rates: each second, or for a sparse stream each minute or hour.
class RateMeter {
 public:
  // `now` stands for the clock, where that waits for the next record.
  explicit RateMeter(const Health& health, std::optional<Time> now = {});

  [[nodiscard]] Unit unit() const { return period_.unit; }
  [[nodiscard]] QString suffix() const { return period_.suffix; }
  // Only the part of `span` that the clock has covered counts.
  [[nodiscard]] double rateOf(std::int64_t records, TimeRange span) const;
  [[nodiscard]] QString describe(std::int64_t records, TimeRange span) const;  // 14/s

 private:
  struct Period {
    Duration length;
    Unit unit;
    const char* suffix;
  };

  TimeRange covered_;
  Period period_{std::chrono::seconds(1), Unit::PerSecond, "/s"};
};

}  // namespace tidemark::ui
