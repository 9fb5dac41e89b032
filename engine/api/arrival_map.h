#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "engine/domain/entry.h"

namespace tidemark {

// What became of a record as it arrived: its fate and, in quarantine, the reason.
struct Reception {
  Fate fate = Fate::OnTime;
  std::optional<Reason> reason;

  auto operator<=>(const Reception&) const = default;
};

struct ArrivalPoint {
  Time arrival;
  Time eventTime;
};

struct ArrivalGroup {
  std::int64_t count = 0;            // of the records that were looked at
  std::vector<ArrivalPoint> points;  // all of them, or an even sample
};

// When records happened and when they arrived. Heartbeats and records without a readable time are
// left out.
struct ArrivalMap {
  TimeRange clock;  // as asked for, with an open end closed at the first or the latest arrival
  std::map<Reception, ArrivalGroup> groups;
  // The watermark (as `eventTime`) at each health sample, so a few seconds behind the true one.
  std::vector<ArrivalPoint> watermark;
  bool skimmed = false;  // there were too many to read, so the counts are of some of them

  [[nodiscard]] bool thinned() const {
    return skimmed || std::ranges::any_of(groups, [](const auto& group) {
             return std::ssize(group.second.points) < group.second.count;
           });
  }
};

}  // namespace tidemark
