#pragma once

#include <absl/container/btree_set.h>

#include <algorithm>
#include <optional>
#include <queue>
#include <string>
#include <vector>

#include "engine/base/text_map.h"
#include "engine/config/pipeline.h"
#include "engine/domain/health.h"

namespace tidemark {

// Follows the slowest partition that is not idle, and never goes back.
class WatermarkTracker {
 public:
  // With `isGiven` it only follows the partitions, and raiseTo() alone moves the watermark.
  WatermarkTracker(const WatermarkSettings& settings, const Health& saved, bool isGiven = false);

  void useSettings(const WatermarkSettings& settings);

  [[nodiscard]] bool isFull() const { return std::ssize(partitions_) >= settings_.maxPartitions; }
  // While it is full: whether the partition is known, or one that is idle by `clock` can make room.
  [[nodiscard]] bool canTrack(std::string_view partition, Time clock) const;
  [[nodiscard]] bool hasForgotten() const { return forgottenReached_.has_value(); }
  // The partition was heard at `clock`. Call update() next.
  void note(std::string_view partition, Time eventTime, Time clock, std::int64_t records = 1);
  // Returns whether the watermark rose.
  bool update(Time clock);
  void raiseTo(Time watermark) { watermark_ = std::max(watermark_, std::optional(watermark)); }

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
  // A partition's index, under a time of its own that may have risen since.
  using Listed = std::pair<Time, std::size_t>;
  using EarliestFirst = std::priority_queue<Listed, std::vector<Listed>, std::greater<>>;

  [[nodiscard]] std::size_t placeFor(std::string_view partition);
  void listByReached();
  void findSlowest();
  void markIdle(Time clock);

  bool isGiven_;
  WatermarkSettings settings_;
  std::vector<PartitionHealth> partitions_;
  TextMap<std::size_t> indexOf_;

  std::optional<Time> startsAt_;
  std::optional<Time> watermark_;
  Time greatest_ = kDistantPast;
  Time lastHeard_ = kDistantPast;

  std::optional<Time> forgottenReached_;

  // These spare a look at every partition for each record.
  EarliestFirst active_;            // by when they were last heard
  absl::btree_set<Listed> idle_;    // likewise, and exactly
  EarliestFirst byReached_;         // has every active one, and the slowest of them on top
  Time nextIdle_ = kDistantFuture;  // none falls idle before this
};

}  // namespace tidemark
