#pragma once

#include <algorithm>
#include <iterator>
#include <map>
#include <ranges>

#include "engine/model/revision.h"

namespace tidemark {

// One key's sessions, each with a value. Sessions that come to overlap are added up.
template <class Value>
class SessionList {
 public:
  struct Session {
    Window window;
    Value value;
  };

  // The value of the session that holds all of `window` from now on.
  Value& join(Window window) {
    auto at = firstEndingAfter(byStart_, window.from);
    if (at == byStart_.end() || at->first > window.from) {
      at = byStart_.emplace_hint(at, window.from, Session{window});
    }
    Session& joined = at->second;
    joined.window.to = std::max(joined.window.to, window.to);
    for (++at; at != byStart_.end() && at->first < joined.window.to; at = byStart_.erase(at)) {
      joined.window.to = std::max(joined.window.to, at->second.window.to);
      joined.value += at->second.value;
    }
    return joined.value;
  }

  // By time.
  [[nodiscard]] auto overlapping(TimeRange range) const {
    return std::ranges::subrange(firstEndingAfter(byStart_, range.from),
                                 byStart_.lower_bound(range.to)) |
           std::views::values;
  }

 private:
  static auto firstEndingAfter(auto& byStart, Time time) {
    const auto next = byStart.upper_bound(time);
    const bool inside = next != byStart.begin() && std::prev(next)->second.window.to > time;
    return inside ? std::prev(next) : next;
  }

  std::map<Time, Session> byStart_;
};

}  // namespace tidemark
