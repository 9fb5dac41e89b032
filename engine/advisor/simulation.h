#pragma once

#include "engine/advisor/event_summary.h"

namespace tidemark {

// Replays a finished digest once, and follows the engine's rules under all the lateness settings of
// `grid`.
[[nodiscard]] LatenessAnalysis simulate(EventSummary& summary, const WaitGrid& grid,
                                        const Progress& progress);

}  // namespace tidemark
