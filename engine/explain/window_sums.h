#pragma once

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "engine/domain/session_list.h"
#include "engine/domain/window_grid.h"

namespace tidemark {

// Adds things up by window and key as a batch job would: in any order, and with no notion of
// lateness. A reference that it returns lasts until the next call.
template <class Value>
class WindowSums {
 public:
  explicit WindowSums(const WindowSettings& windows) : grid_(windows) {}

  // What is added here goes to each window that holds the event.
  [[nodiscard]] Value& ofEvent(std::string_view key, Time eventTime) {
    name_.key = key;
    if (grid_.hasSessions()) return sessions_[name_.key].join(grid_, grid_.sessionOf(eventTime));
    name_.window = grid_.coverOf(eventTime).slice;
    return (grid_.slides() ? bySlice_ : byWindowKey_)[name_];
  }

  // A session comes out joined with all that it overlaps, of events or of other results.
  [[nodiscard]] Value& ofWindowKey(const WindowKey& windowKey) { return byWindowKey_[windowKey]; }

  // Leaves it empty.
  [[nodiscard]] absl::flat_hash_map<WindowKey, Value> take() {
    for (const auto& [slice, value] : std::exchange(bySlice_, {})) {
      const WindowGrid::Cover cover = grid_.coverOf(slice.window.from);
      for (std::size_t nth = 0; nth < cover.windows; ++nth) {
        byWindowKey_[{grid_.windowAt(cover, nth), slice.key}] += value;
      }
    }
    const bool mayOverlap = grid_.hasSessions() && !byWindowKey_.empty();
    for (const auto& [key, sessions] : std::exchange(sessions_, {})) {
      for (const auto& session : sessions.overlapping({}))
        byWindowKey_[{session.window, key}] += session.value;
    }
    if (mayOverlap) joinOverlapping();
    return std::exchange(byWindowKey_, {});
  }

 private:
  void joinOverlapping() {
    std::vector<std::pair<WindowKey, Value>> all(byWindowKey_.begin(), byWindowKey_.end());
    std::ranges::sort(all, {},
                      [](const auto& one) { return std::tie(one.first.key, one.first.window); });
    byWindowKey_.clear();
    for (auto next = all.begin(); next != all.end();) {
      auto [windowKey, value] = *next;
      for (++next; next != all.end() && next->first.key == windowKey.key &&
                   next->first.window.from < windowKey.window.to;
           ++next) {
        windowKey.window.to = std::max(windowKey.window.to, next->first.window.to);
        value += next->second;
      }
      byWindowKey_[windowKey] = value;
    }
  }
  WindowGrid grid_;
  WindowKey name_;  // reused, so that adding does not allocate
  absl::flat_hash_map<WindowKey, Value> byWindowKey_;
  absl::flat_hash_map<WindowKey, Value> bySlice_;
  absl::flat_hash_map<Key, SessionList<Value>> sessions_;
};

}  // namespace tidemark
