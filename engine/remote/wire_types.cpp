#include "engine/remote/wire_types.h"

#include "engine/config/pipeline_file.h"

namespace tidemark {

// Sums and differences of what is left cannot overflow.
std::optional<Time> WireAs<Time>::from(std::int64_t millis) {
  constexpr std::int64_t kFurthest = std::int64_t{1} << 48;  // beyond the year 9999
  if (millis < -kFurthest) return kDistantPast;
  return millis > kFurthest ? kDistantFuture : fromMillis(millis);
}

PipelineText WireAs<Pipeline>::to(const Pipeline& pipeline) {
  return {formatPipeline(pipeline), pipeline.rules == ReadingRules::Format1,
          pipeline.window.cutsAtEveryMultiple};
}

std::optional<Pipeline> WireAs<Pipeline>::from(const PipelineText& text) {
  Pipeline pipeline = parseStoredPipeline(text.toml);
  if (text.hasFormat1Rules) pipeline.rules = ReadingRules::Format1;
  pipeline.window.cutsAtEveryMultiple = text.cutsAtEveryMultiple;
  return pipeline;
}

}  // namespace tidemark
