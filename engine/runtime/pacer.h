#pragma once

#include <chrono>
#include <optional>
#include <span>

#include "engine/domain/record.h"
#include "engine/runtime/run.h"

namespace tidemark {

// Lets records through at a chosen number of seconds of clock a second.
class Pacer {
 public:
  using Wall = std::chrono::steady_clock;

  // How many of `waiting` are due. The replay starts at the first record that it is shown.
  [[nodiscard]] std::size_t due(std::span<const Record> waiting, const RunControl& control,
                                Wall::time_point now);
  [[nodiscard]] const std::optional<Playhead>& playhead() const { return playhead_; }

 private:
  std::optional<Playhead> playhead_;
  std::chrono::duration<double, std::milli> owed_{};  // less than a millisecond of clock
  Wall::time_point asked_;
};

}  // namespace tidemark
