#pragma once

#include "engine/model/pipeline.h"
#include "engine/model/revision.h"

namespace tidemark {

// Which tumbling window holds a time. Windows are aligned to the epoch; those of whole days follow
// the calendar of their time zone, and those of whole weeks begin on Monday.
class WindowGrid {
 public:
  explicit WindowGrid(WindowSettings settings) : settings_(std::move(settings)) {}

  [[nodiscard]] Window windowOf(Time time) {
    if (!last_.contains(time)) last_ = locate(time);
    return last_;
  }

  // The least range of whole windows that covers `range`. An open end stays open.
  [[nodiscard]] TimeRange widen(TimeRange range) const;

 private:
  [[nodiscard]] Window locate(Time time) const;

  WindowSettings settings_;
  Window last_{Time(), Time()};
};

}  // namespace tidemark
