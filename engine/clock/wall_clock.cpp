#include "engine/clock/wall_clock.h"

namespace tidemark {

Time wallClockNow() {
  return std::chrono::floor<Duration>(std::chrono::system_clock::now());
}

}  // namespace tidemark
