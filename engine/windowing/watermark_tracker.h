#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "engine/model/health.h"
#include "engine/model/pipeline.h"
#include "engine/windowing/text_map.h"

namespace tidemark {

// Follows the slowest partition that is not idle, and never goes back.
class WatermarkTracker {
 public:
  WatermarkTracker(const WatermarkSettings& settings, const Health& saved);

  void useSettings(const WatermarkSettings& settings);

  // The partition was heard at `clock`. Call update() next.
  void note(std::string_view partition, Time eventTime, Time clock);
  // Returns whether the watermark rose.
  bool update(Time clock);

  [[nodiscard]] std::optional<Time> watermark() const { return watermark_; }

  // With no more records, the watermark stands still until this clock, unless it risesWithClock.
  [[nodiscard]] Time nextChange(Time clock) const {
    return startsAt_ && clock < *startsAt_ ? std::min(*startsAt_, nextIdle_) : nextIdle_;
  }
  [[nodiscard]] bool risesWithClock() const {
    return settings_.advanceWhenAllIdle && active_.empty() && !partitions_.empty();
  }
  // While it risesWithClock. Under a new, shorter timeout, all can be idle before it starts.
  [[nodiscard]] Time clockWhenReaching(Time watermark) const {
    return std::max(lastHeard_ + (watermark + settings_.outOfOrderness - greatest_),
                    startsAt_.value_or(kDistantPast));
  }

  [[nodiscard]] const std::vector<PartitionHealth>& partitions() const { return partitions_; }
  void report(Health& health) const;

 private:
  void findSlowest();
  void markIdle(Time clock);

  WatermarkSettings settings_;
  std::vector<PartitionHealth> partitions_;
  TextMap<std::size_t> indexOf_;
  std::vector<std::size_t> active_;
  std::optional<Time> startsAt_;
  std::optional<Time> watermark_;
  Time greatest_ = kDistantPast;
  Time lastHeard_ = kDistantPast;

  // These spare a look at every partition for each record.
  std::size_t slowest_ = 0;            // of the active ones
  Time othersReached_ = kDistantPast;  // no other active partition is behind this
  Time nextIdle_ = kDistantFuture;     // none falls idle before this
};

}  // namespace tidemark
