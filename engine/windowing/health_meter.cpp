#include "engine/windowing/health_meter.h"

namespace tidemark {

HealthMeter::HealthMeter(EngineOutput& output, const Health& saved)
    : output_(output), totals_(saved.activity) {
  for (const PartitionHealth& partition : saved.partitions) {
    recordsSampled_.push_back(partition.records);
  }
}

void HealthMeter::begin(Time clock) {
  const Time start = alignDown(clock, kSampleSpan);
  sample_.emplace().span = {start, start + kSampleSpan};
}

void HealthMeter::finish(std::span<const PartitionHealth> partitions,
                         const WatermarkSettings& settings, std::int64_t stateBytes,
                         const Backlog& backlog) {
  if (!sample_) return;
  sample_->stateBytes = stateBytes;
  sample_->backlog = backlog;
  recordsSampled_.resize(partitions.size());
  for (std::size_t index = 0; index < partitions.size(); ++index) {
    const PartitionHealth& partition = partitions[index];
    sample_->partitions.push_back({partition.records - recordsSampled_[index],
                                   lastActive_ - partition.reached + settings.outOfOrderness,
                                   lastActive_ - partition.lastHeard >= settings.idleTimeout});
    recordsSampled_[index] = partition.records;
  }
  output_.addSample(*sample_);
  totals_ += sample_->activity;
  sample_.reset();
}

Activity HealthMeter::totals() const {
  Activity all = totals_;
  if (sample_) all += sample_->activity;
  return all;
}

}  // namespace tidemark
