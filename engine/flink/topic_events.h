#pragma once

#include <functional>

#include "engine/domain/decision.h"
#include "engine/domain/job_position.h"

namespace tidemark {

// Reads a pipeline's topic again as its job read it, and no further than the store has followed it.
class TopicEvents {
 public:
  // `pipelines` has one for each stretch of the position, and `source` is how to reach the topic.
  TopicEvents(SourceSettings source, JobPosition position, std::vector<Pipeline> pipelines)
      : source_(std::move(source)),
        position_(std::move(position)),
        pipelines_(std::move(pipelines)) {}

  // Visits the events that are not in the future, from that Kafka timestamp on, in the order of
  // their timestamps. Returns whether Kafka may have deleted some of them.
  bool visit(Time from, const Progress& progress,
             const std::function<void(const Record&, const RawRecord&)>& take) const;

 private:
  [[nodiscard]] std::optional<std::size_t> stretchOf(const RawRecord& raw) const;

  SourceSettings source_;
  JobPosition position_;
  std::vector<Pipeline> pipelines_;
};

}  // namespace tidemark
