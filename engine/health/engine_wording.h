#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/api/wording.h"
#include "engine/health/diagnosis.h"

// The engine, its topic and its output in words, for the command line and the console alike.

namespace tidemark {

// By the limit of the alert job_stalled, or by its default if it is off.
[[nodiscard]] bool hasStalled(const JobReport& job, const Pipeline& pipeline);

// Null unless the pipeline has a sink, and a run has reported on it.
[[nodiscard]] const SinkReport* activeSink(const Status& status);
// Null unless `partition` is one of the topic's.
[[nodiscard]] const PartitionLag* consumerLagOf(const Status& status, const std::string& partition);

struct Condensed {
  Severity severity = Severity::Neutral;
  std::string text;
};
// "Kafka connected, caught up". None unless a topic is read.
[[nodiscard]] std::optional<Condensed> describeConnection(const Status& status);
// "Output writing". None unless there is a sink.
[[nodiscard]] std::optional<Condensed> describeOutput(const Status& status);

// The engine's state; and its connection, consumer lag, losses and output, if it has them.
[[nodiscard]] std::vector<Fact> engineFacts(const Status& status, const TimeZone& zone = {});
// How soon results came out.
[[nodiscard]] std::vector<Fact> freshnessFacts(const Activity& activity);

}  // namespace tidemark
