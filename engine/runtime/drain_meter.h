#pragma once

#include <chrono>
#include <deque>
#include <optional>

#include "engine/base/time.h"

namespace tidemark {

// How long a backlog will take to be gone, at the pace of the last few seconds.
class DrainMeter {
 public:
  using Wall = std::chrono::steady_clock;

  // `left` is in any unit, or nothing if there is no backlog. Nothing unless it shrinks.
  [[nodiscard]] std::optional<Duration> estimate(std::optional<double> left, Wall::time_point now) {
    using namespace std::chrono_literals;
    if (!left) {
      readings_.clear();
      return std::nullopt;
    }
    readings_.emplace_back(now, *left);
    while (now - readings_.front().first > 10s) readings_.pop_front();
    const auto& [then, leftThen] = readings_.front();
    if (now - then < 1s || leftThen <= *left) return std::nullopt;
    const auto rest = (now - then) * (*left / (leftThen - *left));
    return rest < 24h * 365 ? std::optional(std::chrono::ceil<Duration>(rest)) : std::nullopt;
  }

 private:
  std::deque<std::pair<Wall::time_point, double>> readings_;
};

}  // namespace tidemark
