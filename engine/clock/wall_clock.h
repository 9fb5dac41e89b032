#pragma once

#include "engine/base/time.h"

// Apart from engine/model, so that the engine's core cannot link it.

namespace tidemark {

[[nodiscard]] Time wallClockNow();

}  // namespace tidemark
