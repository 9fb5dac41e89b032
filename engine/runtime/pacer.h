#pragma once

#include <chrono>
#include <optional>
#include <span>

#include "engine/model/record.h"

namespace tidemark {

// Lets records through at a chosen number of seconds of clock a second.
class Pacer {
 public:
  using Wall = std::chrono::steady_clock;

  // How many of `waiting` are due. The replay starts at the first record that it is shown, and a
  // `speed` of 0 lets all of them through.
  [[nodiscard]] std::size_t due(std::span<const Record> waiting, double speed, bool paused,
                                Wall::time_point now);

 private:
  std::optional<double> reached_;  // milliseconds of clock
  Wall::time_point asked_;
};

}  // namespace tidemark
