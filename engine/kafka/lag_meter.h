#pragma once

#include <vector>

#include "engine/domain/topic_position.h"
#include "engine/kafka/offset_poller.h"

namespace tidemark {

// How far a store is behind its topic.
class LagMeter {
 public:
  LagMeter(TopicPosition applied, Time now) : applied_(std::move(applied)), started_(now) {}

  void noteApplied(const TopicPosition& position) { applied_ = position; }
  // For a commit to the group. A partition whose reading has not begun has RD_KAFKA_OFFSET_INVALID.
  [[nodiscard]] Offsets nextOffsets() const;
  // Nothing that the topic held at `completeAsOf` is still unread.
  [[nodiscard]] std::vector<PartitionLag> measure(const OffsetPoll& poll, Time completeAsOf,
                                                  Time now);

 private:
  TopicPosition applied_;
  Time started_;
  std::vector<Time> levelAt_;  // by partition: when it last had nothing unread
};

}  // namespace tidemark
