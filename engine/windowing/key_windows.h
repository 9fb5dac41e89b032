#pragma once

#include <absl/container/inlined_vector.h>
#include <absl/functional/function_ref.h>

#include <algorithm>
#include <memory>
#include <span>
#include <vector>

#include "engine/base/prefetch.h"
#include "engine/domain/ledger.h"
#include "engine/domain/revision.h"

namespace tidemark {

// A result whose window has not closed.
struct WindowState {
  // What each event touches comes first.
  Window window;
  std::optional<Time> due;  // of its next early revision or correction
  bool unsaved = false;
  std::int32_t corrections = 0;
  Totals base;  // KeyWindows::totalsAt has all of its events
  LastRevision last;
  Time firstEventAt;
  std::optional<AuditId> decision;       // that changed it since its last revision
  std::vector<LastRevision> superseded;  // earlier bounds of a session, still to be retracted
  std::vector<CountedSession> pieces;    // only of a session with events in two periods

  // Of a session.
  [[nodiscard]] std::vector<CountedSession> countedPieces() const {
    return pieces.empty() ? std::vector{CountedSession{window, base.withoutDistinct()}} : pieces;
  }

  static auto packed(auto& self) {
    return std::tie(self.window, self.base, self.last, self.superseded, self.corrections,
                    self.firstEventAt, self.due, self.decision, self.pieces);
  }
};

// A key of open windows.
struct OpenKey {
  Key text;
  mutable std::int64_t number = 0;  // see EngineOutput::publish
};

// Neighbouring windows of a key. Each has memory of its own, so that none is copied as others come
// and go.
class WindowList {
 public:
  using Owner = std::unique_ptr<WindowState>;

  WindowList() = default;
  explicit WindowList(std::span<const Owner> owners) : owners_(owners) {}

  [[nodiscard]] std::size_t size() const { return owners_.size(); }
  [[nodiscard]] bool empty() const { return owners_.empty(); }
  [[nodiscard]] const WindowState& operator[](std::size_t index) const { return *owners_[index]; }
  [[nodiscard]] const WindowState& front() const { return *owners_.front(); }
  [[nodiscard]] WindowList part(std::size_t first, std::size_t end) const {
    return WindowList(owners_.subspan(first, end - first));
  }
  // How many have the property, which holds for those at the front and no others.
  template <class Property>
  [[nodiscard]] std::size_t countLeading(const Property& holds) const {
    return std::ranges::partition_point(owners_,
                                        [&](const Owner& state) { return holds(state->window); }) -
           owners_.begin();
  }

 private:
  std::span<const Owner> owners_;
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
  KeyWindows(Key key, bool overlapping) : key_{std::move(key)}, overlapping_(overlapping) {}

  [[nodiscard]] const Key& key() const { return key_.text; }
  [[nodiscard]] const OpenKey& openKey() const { return key_; }
  [[nodiscard, gnu::always_inline]] WindowList all() const {
    return WindowList(std::span(states_.data(), states_.size()).subspan(dropped_));
  }
  // The index of the first window that ends at or after `end`. The search starts at `guess`.
  [[nodiscard]] std::size_t indexOfEnd(Time end, std::size_t guess = 0) const {
    return guess < all().size() && all()[guess].window.to == end ? guess : search(end);
  }
  // Hints, of which the second needs what the first asks for.
  [[gnu::always_inline]] void prefetch() const { prefetchBytes(this, sizeof *this); }
  [[gnu::always_inline]] void prefetchWindow(std::size_t index) const {
    __builtin_prefetch(key_.text.data());
    if (dropped_ + index < states_.size())
      prefetchBytes(states_[dropped_ + index].get(), sizeof(WindowState));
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
  // Lists those that changed since the last call, or all.
  void takeUnsaved(bool everyOne, std::vector<const WindowState*>& taken);

 private:
  // An addition to each window that ends from `firstEnd` to `lastEnd`.
  struct Spread {
    Time firstEnd;
    Time lastEnd;
    Totals delta;
  };

  [[nodiscard]] std::size_t search(Time end) const;
  void applySpreads();

  OpenKey key_;
  bool overlapping_;
  absl::InlinedVector<WindowList::Owner, 8> states_;
  std::size_t dropped_ = 0;  // free places at its front, so that windows come and go cheaply there
  std::vector<Spread> spreads_;
  std::vector<Time> idleEnds_;  // ascending; only if the windows overlap
  Time firstUnsavedEnd_ = kDistantFuture;
};

}  // namespace tidemark
