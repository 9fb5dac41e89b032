#pragma once

#include <absl/container/flat_hash_map.h>

#include <functional>
#include <map>
#include <queue>
#include <string>
#include <vector>

#include "engine/model/ledger.h"

namespace tidemark {

// A pane whose window has not closed.
struct OpenPane {
  Key key;
  Totals totals;
  Totals published;
  RevisionId lastRevision = 0;
  std::int64_t revisions = 0;
  std::int64_t corrections = 0;
  Time firstEventAt;
  std::optional<Time> due;          // of its next early revision or correction
  std::optional<AuditId> decision;  // that changed it since its last revision
  bool unsaved = false;

  static auto packed(auto& self) {
    return std::tie(self.key, self.totals, self.published, self.lastRevision, self.revisions,
                    self.corrections, self.firstEventAt, self.due, self.decision);
  }
};

// The panes in memory and their timers. Everything is visited in an order that a restart keeps.
class OpenWindows {
 public:
  using PaneVisitor = std::function<void(Window, OpenPane&)>;

  OpenWindows(const std::vector<std::string>& saved, Time closedFrontier);

  // The pane, made if need be, to be changed. The reference lasts until the next call.
  [[nodiscard]] OpenPane& touch(Window window, std::string_view key, Time clock);
  [[nodiscard]] Totals totalsOf(const Pane& pane) const;

  // For the pane that touch() just gave.
  void setTimer(Window window, OpenPane& pane, Time due);
  [[nodiscard]] Time nextTimer() const {
    return timers_.empty() ? kDistantFuture : timers_.top().due;
  }
  void fireTimers(Time clock, const PaneVisitor& visit);

  // The end of the first window that ends after `frontier`.
  [[nodiscard]] Time nextEndAfter(Time frontier) const;
  // The end of the last window, or kDistantPast.
  [[nodiscard]] Time lastEnd() const;
  // Each pane of the windows that end after `from` and by `to`.
  void visitEnding(Time from, Time to, const PaneVisitor& visit);
  void dropUpTo(Time frontier);

  [[nodiscard]] std::int64_t countEnding(Time from, Time to) const;
  [[nodiscard]] std::int64_t bytes() const { return bytes_; }
  void save(Ledger& ledger);

 private:
  struct Panes {
    Window window;
    std::vector<OpenPane> list;  // in the order of their first events
    absl::flat_hash_map<Key, std::uint32_t> indexOf;
    std::vector<std::uint32_t> unsaved;
  };
  // Stale once the pane's own `due` differs.
  struct Timer {
    Time due;
    Time windowEnd;
    std::uint32_t pane = 0;

    auto operator<=>(const Timer&) const = default;
  };

  void markUnsaved(Panes& panes, std::uint32_t index);

  std::map<Time, Panes> byEnd_;
  std::priority_queue<Timer, std::vector<Timer>, std::greater<>> timers_;
  std::int64_t bytes_ = 0;
  std::int64_t paneCount_ = 0;
  std::int64_t copiesInLedger_ = 0;
};

}  // namespace tidemark
