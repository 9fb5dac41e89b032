#pragma once

#include <absl/container/btree_map.h>
#include <absl/container/btree_set.h>

#include <queue>
#include <string>
#include <vector>

#include "engine/base/text_map.h"
#include "engine/domain/ledger.h"
#include "engine/domain/window_grid.h"
#include "engine/windowing/key_windows.h"

namespace tidemark {

// The windows in memory and their timers. Everything is visited in an order that a restart keeps.
class OpenWindows {
 public:
  using Slot = std::uint32_t;  // stands for a key while it has windows
  using StateVisitor = absl::FunctionRef<void(const Key&, WindowState&, const Totals&)>;

  // Where an event counts. It holds until windows are added or dropped.
  struct Place {
    Slot slot = 0;
    WindowSpan span;
    bool regrouped = false;  // sessions were joined or cut, so its distinct count is not known
    bool cutOff = false;  // the next window is the rest of a session that the event has made long
  };

  OpenWindows(const WindowSettings& settings, const std::vector<std::string>& saved,
              Time closedFrontier);

  // Makes, stretches, joins or cuts windows so that they hold the event, and adds it.
  [[nodiscard]] Place addEvent(std::string_view key, Time eventTime, const Totals& event,
                               Time clock);
  // One fixed window.
  [[nodiscard]] Place placeWindow(const WindowKey& state, Time clock);
  void add(const Place& place, const Totals& delta);
  // Of one window.
  void set(const Place& place, const Totals& totals);
  void noteDecision(const Place& place, std::optional<AuditId> decision);
  // For a session whose bounds were published before, so that their revisions count on.
  void resume(const Place& place, const LastRevision& last);
  // Sets the timers that `dueOf` wants for those of the windows that have none.
  void arm(const Place& place, absl::FunctionRef<std::optional<Time>(const WindowState&)> dueOf);
  // `dueOf` may answer differently from now on.
  void forgetAnswers();

  [[nodiscard]] const KeyWindows& at(Slot slot) const { return slots_[slot]; }
  [[nodiscard]] Totals totalsOf(const WindowKey& state) const;
  [[nodiscard]] std::span<const WindowState> overlapping(std::string_view key,
                                                         TimeRange range) const;
  void visitAll(absl::FunctionRef<void(const WindowKey&, const Totals&)> visit) const;

  [[nodiscard]] Time nextTimer() const {
    return timers_.empty() ? kDistantFuture : timers_.top().due;
  }
  void fireTimers(Time clock, StateVisitor visit);

  // The end of the first window that ends after `frontier`.
  [[nodiscard]] Time nextEndAfter(Time frontier) const;
  // The end of the last window, or kDistantPast.
  [[nodiscard]] Time lastEnd() const;
  // The start of the first window, or kDistantFuture.
  [[nodiscard]] Time firstStart() const;
  // Each window of the windows that end after `from` and by `to`. It cancels their timers.
  void visitEnding(Time from, Time to, StateVisitor visit);
  // Returns the keys that have no windows left.
  std::vector<Key> dropUpTo(Time frontier);

  // The windows that end after `from` and by `to`. Each session counts as one.
  [[nodiscard]] std::int64_t countEnding(Time from, Time to) const;
  [[nodiscard]] std::int64_t bytes() const { return bytes_; }
  // Over all the windows.
  [[nodiscard]] std::int64_t distinctValues() const { return distinctValues_; }
  void save(StateBackend& state);

 private:
  // Stale once the window's own `due` differs. A session may have grown past `windowEnd`.
  struct Timer {
    Time due;
    Time windowEnd;
    Slot slot = 0;

    auto operator<=>(const Timer&) const = default;
  };
  struct Visit {
    Time windowEnd;
    Slot slot = 0;
    std::size_t index = 0;
    __uint128_t keyStart = 0;  // sorts as the key's first bytes do, and spares fetching them
  };

  [[nodiscard]] Slot slotOf(std::string_view key);
  [[nodiscard]] const KeyWindows* find(std::string_view key) const;
  [[nodiscard]] KeyWindows& change(Slot slot);
  [[nodiscard]] std::size_t placeWindow(Slot slot, Window window, Time clock, std::size_t guess);
  [[nodiscard]] Place placeEvent(Slot slot, Time eventTime, Time clock);
  [[nodiscard]] Place placeSession(Slot slot, Time eventTime, const Totals& event, Time clock);
  void resizeSession(Slot slot, std::size_t index, Window window);
  void insert(Slot slot, std::size_t index, WindowState state);
  void erase(Slot slot, WindowSpan span);
  void list(Slot slot, Window window);
  void unlist(Slot slot, Window window);
  void visitInOrder(std::vector<Visit>& visits, StateVisitor visit);
  void restore(const Key& key, WindowState state);

  WindowGrid grid_;
  std::vector<KeyWindows> slots_;
  std::vector<Slot> freeSlots_;
  std::vector<Slot> unsavedSlots_;
  TextMap<Slot> slotOfKey_;
  absl::btree_set<std::pair<Time, Slot>> byEnd_;
  absl::btree_map<Time, std::int64_t> countByStart_;
  std::priority_queue<Timer, std::vector<Timer>, std::greater<>> timers_;
  std::int64_t bytes_ = 0;
  std::int64_t distinctValues_ = 0;
  std::int64_t copiesInLedger_ = 0;
  bool hasShrunk_ = false;  // a session, since the last save
};

}  // namespace tidemark
