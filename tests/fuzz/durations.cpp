#include "engine/base/time.h"
#include "tests/fuzz/fuzzing.h"

void tidemark::fuzz::tryInput(std::string_view input) {
  const std::optional<Duration> duration = parseDuration(input);
  if (!duration) return;
  require(*duration >= Duration::zero());
  require(parseDuration(formatDuration(*duration)) == duration);
}
