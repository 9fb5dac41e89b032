#pragma once

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "engine/domain/session_list.h"
#include "engine/domain/window_grid.h"

namespace tidemark {

// Adds things up by pane as a batch job would: in any order, and with no notion of lateness.
// A reference that it returns lasts until the next call.
template <class Value>
class PaneSums {
 public:
  explicit PaneSums(const WindowSettings& windows) : grid_(windows) {}

  // What is added here goes to each window that holds the event.
  [[nodiscard]] Value& ofEvent(std::string_view key, Time eventTime) {
    name_.key = key;
    if (grid_.hasSessions()) return sessions_[name_.key].join(grid_, grid_.sessionOf(eventTime));
    name_.window = grid_.coverOf(eventTime).slice;
    return (grid_.slides() ? bySlice_ : byPane_)[name_];
  }

  // A session comes out joined with all that it overlaps, of events or of other panes.
  [[nodiscard]] Value& ofPane(const Pane& pane) { return byPane_[pane]; }

  // Leaves it empty.
  [[nodiscard]] absl::flat_hash_map<Pane, Value> take() {
    for (const auto& [slice, value] : std::exchange(bySlice_, {})) {
      const WindowGrid::Cover cover = grid_.coverOf(slice.window.from);
      for (std::size_t nth = 0; nth < cover.windows; ++nth) {
        byPane_[{grid_.windowAt(cover, nth), slice.key}] += value;
      }
    }
    const bool mayOverlap = grid_.hasSessions() && !byPane_.empty();
    for (const auto& [key, sessions] : std::exchange(sessions_, {})) {
      for (const auto& session : sessions.overlapping({}))
        byPane_[{session.window, key}] += session.value;
    }
    if (mayOverlap) joinOverlapping();
    return std::exchange(byPane_, {});
  }

 private:
  void joinOverlapping() {
    std::vector<std::pair<Pane, Value>> all(byPane_.begin(), byPane_.end());
    std::ranges::sort(all, {},
                      [](const auto& one) { return std::tie(one.first.key, one.first.window); });
    byPane_.clear();
    for (auto next = all.begin(); next != all.end();) {
      auto [pane, value] = *next;
      for (++next; next != all.end() && next->first.key == pane.key &&
                   next->first.window.from < pane.window.to;
           ++next) {
        pane.window.to = std::max(pane.window.to, next->first.window.to);
        value += next->second;
      }
      byPane_[pane] = value;
    }
  }
  WindowGrid grid_;
  Pane name_;  // reused, so that adding does not allocate
  absl::flat_hash_map<Pane, Value> byPane_;
  absl::flat_hash_map<Pane, Value> bySlice_;
  absl::flat_hash_map<Key, SessionList<Value>> sessions_;
};

}  // namespace tidemark
