#include "engine/windowing/watermark_tracker.h"

#include <algorithm>

namespace tidemark {
namespace {

constexpr Duration kWarmUp = std::chrono::minutes(1);

}  // namespace

WatermarkTracker::WatermarkTracker(const WatermarkSettings& settings, const Health& saved)
    : partitions_(saved.partitions),
      startsAt_(saved.watermarkStartsAt),
      watermark_(saved.watermark) {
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
  active_.clear();
  for (std::size_t index = 0; index < partitions_.size(); ++index) {
    partitions_[index].idle = false;
    active_.push_back(index);
  }
  if (!active_.empty()) nextIdle_ = kDistantPast;
}

void WatermarkTracker::note(std::string_view partition, Time eventTime, Time clock) {
  if (!startsAt_) {
    startsAt_ = clock + (partition.empty() ? Duration() : std::min(kWarmUp, settings_.idleTimeout));
  }
  auto found = indexOf_.find(partition);
  if (found == indexOf_.end()) {
    found = indexOf_.emplace(std::string(partition), partitions_.size()).first;
    partitions_.push_back({.name = std::string(partition), .reached = kDistantPast, .idle = true});
  }
  const std::size_t index = found->second;
  PartitionHealth& heard = partitions_[index];
  ++heard.records;
  heard.lastHeard = lastHeard_ = clock;
  heard.reached = std::max(heard.reached, std::min(eventTime, clock));
  greatest_ = std::max(greatest_, heard.reached);
  if (heard.idle) {
    heard.idle = false;
    active_.push_back(index);
    nextIdle_ = std::min(nextIdle_, clock + settings_.idleTimeout);
    findSlowest();
  } else if (index == slowest_ && heard.reached > othersReached_) {
    findSlowest();
  }
}

bool WatermarkTracker::update(Time clock) {
  if (clock >= nextIdle_) markIdle(clock);
  if (!startsAt_ || clock < *startsAt_) return false;
  Time reached = greatest_;
  if (!active_.empty()) {
    reached = std::max(partitions_[slowest_].reached, greatest_ - settings_.maxLag);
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
  health.partitions = partitions_;
  for (PartitionHealth& partition : health.partitions) {
    partition.holdsWatermark =
        !partition.idle && partition.reached == partitions_[slowest_].reached;
  }
}

void WatermarkTracker::findSlowest() {
  Time least = kDistantFuture;
  othersReached_ = kDistantFuture;
  for (const std::size_t index : active_) {
    const Time reached = partitions_[index].reached;
    othersReached_ = std::min(othersReached_, std::max(least, reached));
    if (reached < least) slowest_ = index;
    least = std::min(least, reached);
  }
}

void WatermarkTracker::markIdle(Time clock) {
  nextIdle_ = kDistantFuture;
  std::erase_if(active_, [&](std::size_t index) {
    PartitionHealth& partition = partitions_[index];
    const Time idleAt = partition.lastHeard + settings_.idleTimeout;
    partition.idle = clock >= idleAt;
    if (!partition.idle) nextIdle_ = std::min(nextIdle_, idleAt);
    return partition.idle;
  });
  findSlowest();
}

}  // namespace tidemark
