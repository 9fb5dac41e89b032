#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "engine/format/arrivals.h"
#include "engine/format/splitter.h"
#include "engine/source/feed.h"

namespace tidemark {

// Raw records in the order of replay.
struct Playback {
  SourceInfo source;
  // Fills a batch. If arrivals are decided already it fills those too, with kDistantPast for none.
  std::function<Flow(Batch&, std::vector<Time>& arrivals)> take;
  std::int64_t firstIndex = 0;  // of the first record that `take` gives
  std::int64_t done = 0;        // records before this index are passed over
  std::optional<Time> readAt;   // a stream has no single time of reading
};

// Decodes the records on every core, decides their arrivals, and delivers them in order.
// Returns the index after the last one.
std::int64_t play(const Playback& playback, Arrivals& arrivals, Feed& feed);

}  // namespace tidemark
