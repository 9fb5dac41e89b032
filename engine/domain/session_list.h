#pragma once

#include <absl/container/inlined_vector.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "engine/domain/window_grid.h"

namespace tidemark {

// One key's sessions, each with a value.
//
// An earlier event can make a session long, and so cut it in two. To allow for that, it keeps
// pieces: the events of one period that follow each other by less than the gap. A piece has the
// window that it would have as a session by itself. Two overlap only if the first reaches into the
// next period, and those two are one session.
template <class Value>
class SessionList {
 public:
  struct Session {
    Window window;
    Value value;
  };

  // The value of the piece that holds the events of `piece` from now on.
  Value& join(const WindowGrid& grid, Window piece) {
    const Window joined = pieceWith(grid, piece);
    Session& first = pieces_.try_emplace(joined.from).first->second;
    first.window = joined;
    const Time end = std::min(joined.to, grid.periodOf(joined.from).to);
    for (auto at = pieces_.upper_bound(joined.from); at != pieces_.end() && at->first < end;
         at = pieces_.erase(at)) {
      first.value += at->second.value;
    }
    return first.value;
  }

  // The window that join() would give that piece.
  [[nodiscard]] Window pieceWith(const WindowGrid& grid, Window piece) const {
    const TimeRange period = grid.periodOf(piece.from);
    auto at = pieces_.upper_bound(piece.from);
    if (at != pieces_.begin()) {
      const Window before = std::prev(at)->second.window;
      if (period.contains(before.from) && before.to > piece.from) {
        piece = {before.from, std::max(piece.to, before.to)};
      }
    }
    for (; at != pieces_.end() && at->first < std::min(piece.to, period.to); ++at) {
      piece.to = std::max(piece.to, at->second.window.to);
    }
    return {piece.from, std::min(piece.to, grid.cutOf(piece.from))};
  }

  // By time.
  [[nodiscard]] auto pieces() const { return std::views::values(pieces_); }
  [[nodiscard]] Time lastEnd() const {
    return pieces_.empty() ? kDistantPast : pieces_.rbegin()->second.window.to;
  }

  // By time.
  [[nodiscard]] absl::InlinedVector<Session, 2> overlapping(TimeRange range) const {
    auto at = pieces_.upper_bound(range.from);
    for (int back = 0; back < 2 && at != pieces_.begin(); ++back) --at;
    absl::InlinedVector<Session, 2> found;
    while (at != pieces_.end() && at->first < range.to) {
      Session session = at++->second;
      if (at != pieces_.end() && at->first < session.window.to) {
        session.window.to = at->second.window.to;
        session.value += at++->second.value;
      }
      if (session.window.to > range.from) found.push_back(std::move(session));
    }
    return found;
  }

 private:
  std::map<Time, Session> pieces_;  // by start
};

}  // namespace tidemark
