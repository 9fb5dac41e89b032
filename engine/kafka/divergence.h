#pragma once

#include <atomic>
#include <string>

#include "engine/domain/topic_position.h"
#include "engine/kafka/offset_poller.h"
#include "engine/kafka/topic_link.h"

namespace tidemark {

// Compares a topic with the records that a store has of it, and moves each partition that differs
// back to its first differing offset. If no record at all is the same, the topic was made again,
// and `position` is left with no partitions. Returns where reading goes on, for people. It stops
// all fetching, and throws as Fetcher does.
[[nodiscard]] std::string moveToDivergence(TopicLink& link, const OffsetPoll& poll,
                                           PartitionTails tails, TopicPosition& position,
                                           const std::atomic<bool>& stop);

}  // namespace tidemark
