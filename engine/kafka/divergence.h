#pragma once

#include <atomic>
#include <string>

#include "engine/kafka/surveyor.h"
#include "engine/kafka/topic_link.h"
#include "engine/model/topic_position.h"

namespace tidemark {

// Compares a topic with the records that a store has of it, and moves each partition that differs
// back to its first differing offset. If no record at all is the same, the topic was made again,
// and `position` is left with no partitions. Returns where reading goes on, for people. It stops
// all fetching, and throws as Fetcher does.
[[nodiscard]] std::string moveToDivergence(TopicLink& link, const TopicSurvey& survey,
                                           PartitionTails tails, TopicPosition& position,
                                           const std::atomic<bool>& stop);

}  // namespace tidemark
