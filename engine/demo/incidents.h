#pragma once

#include "engine/demo/order.h"
#include "engine/demo/random.h"

namespace tidemark {

// Does to an order what the day's incidents would. Each has its place in `recording`, so a longer
// recording has longer incidents.
void sufferIncidents(MadeOrder& order, TimeRange recording, std::int64_t partitions,
                     Random& random);

}  // namespace tidemark
