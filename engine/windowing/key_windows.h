#pragma once

#include <absl/functional/function_ref.h>

#include <span>
#include <vector>

#include "engine/domain/ledger.h"
#include "engine/domain/revision.h"

namespace tidemark {

// What the next revision of some bounds goes on from. Its number is 0 before the first.
struct LastRevision {
  Window window;
  Totals totals;
  RevisionId id = 0;
  std::int64_t number = 0;

  static auto packed(auto& self) {
    return std::tie(self.window, self.totals, self.id, self.number);
  }
};

// A pane whose window has not closed.
struct OpenPane {
  Window window;
  Totals settled;           // KeyPanes::totalsAt has all of its events
  std::optional<Time> due;  // of its next early revision or correction
  bool unsaved = false;
  LastRevision last;
  std::vector<LastRevision> superseded;  // earlier bounds of a session, still to be retracted
  std::int64_t corrections = 0;
  Time firstEventAt;
  std::optional<AuditId> decision;     // that changed it since its last revision
  std::vector<CountedSession> pieces;  // only of a session with events in two periods

  // Of a session.
  [[nodiscard]] std::vector<CountedSession> countedPieces() const {
    return pieces.empty() ? std::vector{CountedSession{window, settled.withoutDistinct()}} : pieces;
  }

  static auto packed(auto& self) {
    return std::tie(self.window, self.settled, self.last, self.superseded, self.corrections,
                    self.firstEventAt, self.due, self.decision, self.pieces);
  }
};

// The panes of a key from index `first` up to `end`.
struct PaneSpan {
  std::size_t first = 0;
  std::size_t end = 0;

  [[nodiscard]] std::size_t size() const { return end - first; }
};

// One key's open panes, by time.
//
// An event of many sliding windows costs one update, not one for each. What it adds is kept once
// for the whole span until the next save, and only the panes that have no timer are looked at.
class KeyPanes {
 public:
  KeyPanes(Key key, bool overlapping) : key_(std::move(key)), overlapping_(overlapping) {}

  [[nodiscard]] const Key& key() const { return key_; }
  [[nodiscard]] std::span<const OpenPane> all() const {
    return std::span(panes_).subspan(dropped_);
  }
  // The index of the first pane that ends at or after `end`. The search starts at `guess`.
  [[nodiscard]] std::size_t indexOfEnd(Time end, std::size_t guess = 0) const {
    return guess < all().size() && all()[guess].window.to == end ? guess : search(end);
  }
  [[nodiscard]] Totals totalsAt(std::size_t index) const;

  [[nodiscard]] OpenPane& change(std::size_t index);
  void add(PaneSpan span, Totals delta);
  void insert(std::size_t index, OpenPane pane);
  void erase(PaneSpan span);

  // The pane may want a timer at its next change.
  void markIdle(std::size_t index);
  // Visits at least the panes of the span that were marked since they were last visited.
  void takeIdle(PaneSpan span, absl::FunctionRef<void(std::size_t)> visit);

  [[nodiscard]] bool hasUnsaved() const { return firstUnsavedEnd_ < kDistantFuture; }
  // Those that changed since the last call, or all.
  [[nodiscard]] std::vector<OpenPane> takeUnsaved(bool everyOne);

 private:
  // An addition to each pane that ends from `firstEnd` to `lastEnd`.
  struct Spread {
    Time firstEnd;
    Time lastEnd;
    Totals delta;
  };

  [[nodiscard]] std::size_t search(Time end) const;
  void settle();

  Key key_;
  bool overlapping_;
  std::vector<OpenPane> panes_;
  std::size_t dropped_ = 0;  // free places at its front, so that panes come and go cheaply there
  std::vector<Spread> spreads_;
  std::vector<Time> idleEnds_;  // ascending; only if the windows overlap
  Time firstUnsavedEnd_ = kDistantFuture;
};

}  // namespace tidemark
