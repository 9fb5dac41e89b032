#include "engine/runtime/pacer.h"

#include <algorithm>
#include <utility>

namespace tidemark {

std::size_t Pacer::due(std::span<const Record> waiting, const RunControl& control,
                       Wall::time_point now) {
  const auto elapsed = now - std::exchange(asked_, now);
  const double speed = control.speed;
  const bool paused = control.paused;
  const Time holdAt = control.holdAt;
  if (playhead_ && !paused && speed > 0) {
    owed_ += elapsed * speed;
    const auto whole = std::chrono::floor<Duration>(owed_);
    owed_ -= whole;
    playhead_->reached = std::max(playhead_->reached, std::min(playhead_->reached + whole, holdAt));
  }
  const Time atOnce =
      std::max(control.rushTo.load(), !paused && speed <= 0 ? holdAt : kDistantPast);
  // Flat out, all are due, and the last tells how far that is.
  const bool flatOut = atOnce == kDistantFuture && playhead_ && !waiting.empty();
  for (std::size_t at = flatOut ? waiting.size() - 1 : 0; at < waiting.size(); ++at) {
    if (!waiting[at].arrival) continue;
    const Time arrival = *waiting[at].arrival;
    if (!playhead_) playhead_ = {.first = arrival, .reached = arrival};
    playhead_->reached = std::max(playhead_->reached, std::min(arrival, atOnce));
    if (arrival <= playhead_->reached) continue;
    playhead_->next = arrival;
    return at;
  }
  if (playhead_) playhead_->next.reset();
  return waiting.size();
}

}  // namespace tidemark
