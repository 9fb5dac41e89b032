#include "engine/kafka/lag_meter.h"

namespace tidemark {

Offsets LagMeter::nextOffsets() const {
  Offsets offsets;
  for (const PartitionMark& mark : applied_.partitions) {
    offsets.resize(mark.partition() + 1, RD_KAFKA_OFFSET_INVALID);
    offsets.back() = mark.next().value_or(RD_KAFKA_OFFSET_INVALID);
  }
  return offsets;
}

std::vector<PartitionLag> LagMeter::measure(const OffsetPoll& poll, Time completeAsOf, Time now) {
  std::vector<PartitionLag> lags;
  levelAt_.resize(poll.extents.size());
  for (PartitionId partition = 0; partition < std::ssize(poll.extents); ++partition) {
    if (!poll.shape.has(partition)) continue;
    const Extent& extent = poll.extents[partition];
    const PartitionMark& mark = applied_.mark(partition);
    PartitionLag& lag = lags.emplace_back(PartitionLag{.partition = partition,
                                                       .next = mark.next().value_or(extent.first),
                                                       .end = extent.end,
                                                       .blocked = extent.isBlocked(now)});
    if (lag.records() == 0) {
      levelAt_[partition] = poll.askedAt;
      continue;
    }
    // The oldest unread record came after each of these.
    const Time since =
        std::max({mark.lastTimestamp().value_or(started_), levelAt_[partition], completeAsOf});
    lag.age = std::max(now - since, Duration::zero());
  }
  return lags;
}

}  // namespace tidemark
