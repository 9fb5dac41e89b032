#pragma once

#include "engine/advisor/event_summary.h"

namespace tidemark {

// Replays a finished digest once, and follows the engine's rules under all the waits of `grid`.
[[nodiscard]] Study tryWaits(Digest& digest, const WaitGrid& grid, const Progress& progress);

}  // namespace tidemark
