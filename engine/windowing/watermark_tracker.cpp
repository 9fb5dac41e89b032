#include "engine/windowing/watermark_tracker.h"

#include <algorithm>

namespace tidemark {
namespace {

constexpr Duration kWarmUp = std::chrono::minutes(1);

}  // namespace

WatermarkTracker::WatermarkTracker(const WatermarkSettings& settings, const Health& saved,
                                   bool isGiven)
    : isGiven_(isGiven),
      partitions_(saved.partitions),
      startsAt_(saved.watermarkStartsAt),
      watermark_(saved.watermark),
      greatest_(saved.forgottenReached.value_or(kDistantPast)),
      forgottenReached_(saved.forgottenReached) {
  for (std::size_t index = 0; index < partitions_.size(); ++index) {
    indexOf_[partitions_[index].name] = index;
    greatest_ = std::max(greatest_, partitions_[index].reached);
    lastHeard_ = std::max(lastHeard_, partitions_[index].lastHeard);
  }
  useSettings(settings);
  if (saved.clock) markIdle(*saved.clock);
}

// Under another timeout any partition may be active, until the next update() finds out.
void WatermarkTracker::useSettings(const WatermarkSettings& settings) {
  settings_ = settings;
  active_ = {};
  idle_.clear();
  for (std::size_t index = 0; index < partitions_.size(); ++index) {
    partitions_[index].idle = false;
    active_.emplace(partitions_[index].lastHeard, index);
  }
  listByReached();
  if (!active_.empty()) nextIdle_ = kDistantPast;
}

bool WatermarkTracker::canTrack(std::string_view partition, Time clock) const {
  if (indexOf_.contains(partition) || !idle_.empty()) return true;
  return std::ranges::any_of(partitions_, [&](const PartitionHealth& known) {
    return clock >= known.lastHeard + settings_.idleTimeout;
  });
}

// Past the limit, a new partition takes the place of the one that has been idle the longest.
std::size_t WatermarkTracker::placeFor(std::string_view partition) {
  std::size_t index = partitions_.size();
  if (isFull() && !idle_.empty()) {
    index = idle_.begin()->second;
    idle_.erase(idle_.begin());
    indexOf_.erase(partitions_[index].name);
    forgottenReached_ = std::max(forgottenReached_, std::optional(partitions_[index].reached));
  } else {
    partitions_.emplace_back();
  }
  partitions_[index] = {.name = std::string(partition), .reached = kDistantPast, .idle = true};
  indexOf_.emplace(std::string(partition), index);
  return index;
}

void WatermarkTracker::note(std::string_view partition, Time eventTime, Time clock,
                            std::int64_t records) {
  if (!startsAt_) {
    startsAt_ = clock + (partition.empty() ? Duration() : std::min(kWarmUp, settings_.idleTimeout));
  }
  const auto found = indexOf_.find(partition);
  const std::size_t index = found == indexOf_.end() ? placeFor(partition) : found->second;
  PartitionHealth& heard = partitions_[index];
  if (heard.idle) idle_.erase({heard.lastHeard, index});
  heard.records += records;
  heard.lastHeard = lastHeard_ = clock;
  heard.reached = std::max(heard.reached, std::min(eventTime, clock));
  greatest_ = std::max(greatest_, heard.reached);
  if (heard.idle) {
    heard.idle = false;
    active_.emplace(clock, index);
    nextIdle_ = std::min(nextIdle_, clock + settings_.idleTimeout);
    byReached_.emplace(heard.reached, index);
    if (byReached_.size() > 2 * partitions_.size()) listByReached();
  }
  if (byReached_.top().second == index) findSlowest();
}

bool WatermarkTracker::update(Time clock) {
  if (clock >= nextIdle_) markIdle(clock);
  if (!startsAt_ || clock < *startsAt_) return false;
  if (isGiven_) return false;
  Time reached = greatest_;
  if (!active_.empty()) {
    reached = std::max(byReached_.top().first, greatest_ - settings_.maxLag);
  } else if (settings_.advanceWhenAllIdle) {
    reached += clock - lastHeard_;
  }
  const Time candidate = reached - settings_.outOfOrderness;
  if (watermark_ && *watermark_ >= candidate) return false;
  watermark_ = candidate;
  return true;
}

void WatermarkTracker::report(Health& health) const {
  health.watermark = watermark_;
  health.watermarkStartsAt = startsAt_;
  health.forgottenReached = forgottenReached_;
  health.partitions = partitions_;
  for (PartitionHealth& partition : health.partitions) {
    partition.holdsWatermark = !partition.idle && partition.reached == byReached_.top().first;
  }
}

void WatermarkTracker::listByReached() {
  byReached_ = {};
  for (std::size_t index = 0; index < partitions_.size(); ++index) {
    if (!partitions_[index].idle) byReached_.emplace(partitions_[index].reached, index);
  }
}

// Only the top is kept up to date. The others are listed no later than they have reached.
void WatermarkTracker::findSlowest() {
  while (!byReached_.empty()) {
    const auto [listed, index] = byReached_.top();
    const PartitionHealth& partition = partitions_[index];
    if (!partition.idle && partition.reached == listed) return;
    byReached_.pop();
    if (!partition.idle) byReached_.emplace(partition.reached, index);
  }
}

void WatermarkTracker::markIdle(Time clock) {
  while (!active_.empty() && clock >= active_.top().first + settings_.idleTimeout) {
    const std::size_t index = active_.top().second;
    active_.pop();
    PartitionHealth& partition = partitions_[index];
    partition.idle = clock >= partition.lastHeard + settings_.idleTimeout;
    if (partition.idle) {
      idle_.emplace(partition.lastHeard, index);
    } else {
      active_.emplace(partition.lastHeard, index);
    }
  }
  nextIdle_ = active_.empty() ? kDistantFuture : active_.top().first + settings_.idleTimeout;
  findSlowest();
}

}  // namespace tidemark
