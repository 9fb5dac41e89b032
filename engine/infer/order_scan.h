#pragma once

#include <cstdint>
#include <functional>

#include "engine/format/arrivals.h"
#include "engine/format/splitter.h"

namespace tidemark {

// What the order of replay depends on.
struct OrderScan {
  std::int64_t records = 0;
  bool timed = false;           // a record has an arrival time
  bool mayNeedSorting = false;  // if so: they were not shown to be in the order of arrival
  bool newestFirst = false;     // if not: the first event times fall, and never rise
};

// Of event times in line order.
[[nodiscard]] bool isNewestFirst(std::span<const Time> times);

// Reads all that `splitter` has, decoding as little of it as will do. `timed` is whether an earlier
// part of the file has arrival times.
[[nodiscard]] OrderScan scanOrder(Splitter& splitter, const Pipeline& pipeline, ArrivalRules rules,
                                  bool timed, const StopFlag& stop,
                                  const std::function<void(double)>& showProgress);

}  // namespace tidemark
