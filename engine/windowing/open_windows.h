#pragma once

#include <absl/container/btree_map.h>
#include <absl/container/flat_hash_map.h>

#include <string>
#include <vector>

#include "engine/domain/key_order.h"
#include "engine/domain/ledger.h"
#include "engine/domain/window_grid.h"
#include "engine/windowing/huge_pages.h"
#include "engine/windowing/key_windows.h"
#include "engine/windowing/state_size.h"
#include "engine/windowing/timer_queue.h"

namespace tidemark {

// The windows in memory and their timers. Everything is visited in an order that a restart keeps.
class OpenWindows {
 public:
  using Slot = std::uint32_t;  // stands for a key while it has windows
  using StateVisitor = absl::FunctionRef<void(const OpenKey&, WindowState&, const Totals&)>;

  // Where an event counts. It holds until windows are added or dropped.
  struct Place {
    Slot slot = 0;
    WindowSpan span;
    bool regrouped = false;  // sessions were joined or cut, so its distinct count is not known
    bool cutOff = false;  // the next window is the rest of a session that the event has made long
  };

  OpenWindows(const WindowSettings& settings, const std::vector<std::string>& saved,
              Time closedFrontier);

  // Whether it pays to give hints of the keys that are coming, in three steps some records apart.
  [[nodiscard]] bool outgrowsCache() const { return slotOfKey_.size() > 4000; }
  void prefetch(std::string_view latest, std::string_view later, std::string_view soon) const;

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
  [[nodiscard]] WindowList overlapping(std::string_view key, TimeRange range) const;
  void visitAll(absl::FunctionRef<void(const WindowKey&, const Totals&)> visit) const;

  [[nodiscard]] Time nextTimer() const { return timers_.nextDue(); }
  void fireTimers(Time clock, StateVisitor visit);

  // The end of the first window that ends after `frontier`.
  [[nodiscard]] Time nextEndAfter(Time frontier) const;
  // The end of the last window, or kDistantPast.
  [[nodiscard]] Time lastEnd() const;

  // Each window of the windows that end after `from` and by `to`. It cancels their timers.
  void visitEnding(Time from, Time to, StateVisitor visit);
  // Returns the keys that have no windows left.
  std::vector<Key> dropUpTo(Time frontier);

  // The windows that end after `from` and by `to`. Each session counts as one.
  [[nodiscard]] std::int64_t countEnding(Time from, Time to) const;
  [[nodiscard]] std::int64_t bytes() const { return keyBytes_ + count_ * state_size::kWindowKey; }
  // Over all the windows.
  [[nodiscard]] std::int64_t distinctValues() const { return distinctValues_; }
  void save(StateBackend& state);
  // The next save is then of every window.
  void dropSaved(StateBackend& state);

 private:
  struct Visit {
    Slot slot = 0;
    std::uint32_t index = 0;  // where the window probably is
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
  void setTimer(Time due, Time windowEnd, Slot slot, std::size_t index);
  void addVisit(Time windowEnd, Slot slot, std::size_t index);
  // Those that were added, by the window's end and then by key.
  void visitInOrder(StateVisitor visit);
  void restore(const Key& key, WindowState state);

  WindowGrid grid_;
  std::vector<KeyWindows, HugePageAllocator<KeyWindows>> slots_;
  std::vector<Slot> freeSlots_;
  std::vector<Slot> unsavedSlots_;
  // Keys are told apart by their hashes, as ids are.
  absl::flat_hash_map<Hash128, Slot, absl::Hash<Hash128>, std::equal_to<>,
                      HugePageAllocator<std::pair<const Hash128, Slot>>>
      slotOfKey_;
  absl::btree_map<Time, absl::InlinedVector<Slot, 4>> byEnd_;
  std::int64_t count_ = 0;

  TimerQueue timers_;
  std::vector<Visit> visits_;
  std::vector<KeyOrder> visitOrder_;
  std::int64_t keyBytes_ = 0;
  std::int64_t distinctValues_ = 0;
  std::int64_t copiesInLedger_ = 0;
  bool savesAll_ = false;  // at the next save
};

}  // namespace tidemark
