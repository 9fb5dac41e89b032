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

// A window whose window has not closed.
struct WindowState {
  Window window;
  Totals base;              // KeyWindows::totalsAt has all of its events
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
    return pieces.empty() ? std::vector{CountedSession{window, base.withoutDistinct()}} : pieces;
  }

  static auto packed(auto& self) {
    return std::tie(self.window, self.base, self.last, self.superseded, self.corrections,
                    self.firstEventAt, self.due, self.decision, self.pieces);
  }
};

// The windows of a key from index `first` up to `end`.
struct WindowSpan {
  std::size_t first = 0;
  std::size_t end = 0;

  [[nodiscard]] std::size_t size() const { return end - first; }
};

// One key's open windows, by time.
//
// An event of many sliding windows costs one update, not one for each. What it adds is kept once
// for the whole span until the next save, and only the windows that have no timer are looked at.
class KeyWindows {
 public:
  KeyWindows(Key key, bool overlapping) : key_(std::move(key)), overlapping_(overlapping) {}

  [[nodiscard]] const Key& key() const { return key_; }
  [[nodiscard]] std::span<const WindowState> all() const {
    return std::span(states_).subspan(dropped_);
  }
  // The index of the first window that ends at or after `end`. The search starts at `guess`.
  [[nodiscard]] std::size_t indexOfEnd(Time end, std::size_t guess = 0) const {
    return guess < all().size() && all()[guess].window.to == end ? guess : search(end);
  }
  [[nodiscard]] Totals totalsAt(std::size_t index) const;

  [[nodiscard]] WindowState& change(std::size_t index);
  void add(WindowSpan span, const Totals& delta);
  void set(std::size_t index, const Totals& totals);
  void insert(std::size_t index, WindowState state);
  void erase(WindowSpan span);

  // The window may want a timer at its next change.
  void markIdle(std::size_t index);
  // Visits at least the windows of the span that were marked since they were last visited.
  void takeIdle(WindowSpan span, absl::FunctionRef<void(std::size_t)> visit);

  [[nodiscard]] bool hasUnsaved() const { return firstUnsavedEnd_ < kDistantFuture; }
  // Those that changed since the last call, or all.
  [[nodiscard]] std::vector<WindowState> takeUnsaved(bool everyOne);

 private:
  // An addition to each window that ends from `firstEnd` to `lastEnd`.
  struct Spread {
    Time firstEnd;
    Time lastEnd;
    Totals delta;
  };

  [[nodiscard]] std::size_t search(Time end) const;
  void applySpreads();

  Key key_;
  bool overlapping_;
  std::vector<WindowState> states_;
  std::size_t dropped_ = 0;  // free places at its front, so that windows come and go cheaply there
  std::vector<Spread> spreads_;
  std::vector<Time> idleEnds_;  // ascending; only if the windows overlap
  Time firstUnsavedEnd_ = kDistantFuture;
};

}  // namespace tidemark
