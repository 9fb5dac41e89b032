#include "engine/runtime/pacer.h"

#include <utility>

namespace tidemark {

std::size_t Pacer::due(std::span<const Record> waiting, double speed, bool paused,
                       Wall::time_point now) {
  const std::chrono::duration<double, std::milli> elapsed = now - std::exchange(asked_, now);
  if (paused) return 0;
  if (speed <= 0) {
    reached_.reset();
    return waiting.size();
  }
  if (reached_) *reached_ += elapsed.count() * speed;
  for (std::size_t at = 0; at < waiting.size(); ++at) {
    if (!waiting[at].arrival) continue;
    const auto arrival = static_cast<double>(toMillis(*waiting[at].arrival));
    if (!reached_) reached_ = arrival;
    if (arrival > *reached_) return at;
  }
  return waiting.size();
}

}  // namespace tidemark
