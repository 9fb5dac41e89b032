#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <functional>
#include <vector>

#include "engine/base/time.h"

namespace tidemark {

// Stale once the window's own `due` differs. A session may have grown past `windowEnd`.
struct WindowTimer {
  Time due;
  Time windowEnd;
  std::uint32_t slot = 0;   // of its key
  std::uint32_t index = 0;  // where the window probably still is among that key's
};

// Most timers are set for one period ahead, and so come in order. Only the others need a heap.
class TimerQueue {
 public:
  [[nodiscard]] Time nextDue() const { return std::min(dueOfFirst(inOrder_), dueOfFirst(others_)); }

  void push(const WindowTimer& timer) {
    if (inOrder_.empty() || inOrder_.back().due <= timer.due) return inOrder_.push_back(timer);
    others_.push_back(timer);
    std::ranges::push_heap(others_, std::greater(), &WindowTimer::due);
  }

  // One of those that are due first.
  WindowTimer pop() {
    const bool isInOrder = dueOfFirst(inOrder_) == nextDue();
    const WindowTimer timer = isInOrder ? inOrder_.front() : others_.front();
    if (isInOrder) {
      inOrder_.pop_front();
    } else {
      std::ranges::pop_heap(others_, std::greater(), &WindowTimer::due);
      others_.pop_back();
    }
    return timer;
  }

  // One that comes about so many timers from now, or null.
  [[nodiscard]] const WindowTimer* ahead(std::size_t count) const {
    return count < inOrder_.size() ? &inOrder_[count] : nullptr;
  }

 private:
  [[nodiscard]] static Time dueOfFirst(const auto& timers) {
    return timers.empty() ? kDistantFuture : timers.front().due;
  }

  std::deque<WindowTimer> inOrder_;
  std::vector<WindowTimer> others_;
};

}  // namespace tidemark
