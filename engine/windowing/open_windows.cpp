#include "engine/windowing/open_windows.h"

#include <algorithm>

#include "engine/base/packing.h"
#include "engine/domain/key_order.h"

namespace tidemark {
namespace {

// So many keys ahead, their memory is asked for; and at half the distance, that of their windows.
constexpr std::size_t kKeysAhead = 12;

struct SavedKey {
  Key key;
  std::vector<WindowState> states;

  static auto packed(auto& self) { return std::tie(self.key, self.states); }
};

}  // namespace

OpenWindows::OpenWindows(const WindowSettings& settings, const std::vector<std::string>& saved,
                         Time closedFrontier)
    : grid_(settings) {
  for (const std::string& bytes : saved) {
    for (SavedKey& group : unpack<std::vector<SavedKey>>(bytes)) {
      copiesInLedger_ += std::ssize(group.states);
      for (WindowState& state : group.states) {
        if (state.window.to > closedFrontier) restore(group.key, std::move(state));
      }
    }
  }
  for (Slot slot = 0; slot < slots_.size(); ++slot) {
    for (std::size_t index = 0; index < slots_[slot].all().size(); ++index) {
      const WindowState& state = slots_[slot].all()[index];
      if (state.due) setTimer(*state.due, state.window.to, slot, index);
    }
  }
}

// A later copy of a session covers all that it replaces: once one has shrunk, all are saved anew.
void OpenWindows::restore(const Key& key, WindowState state) {
  const Slot slot = slotOf(key);
  const KeyWindows& states = slots_[slot];
  const Time firstEnd = grid_.hasSessions() ? state.window.from + Duration(1) : state.window.to;
  const WindowSpan replaced{states.indexOfEnd(firstEnd),
                            states.indexOfEnd(state.window.to + Duration(1))};
  if (replaced.size() > 0) erase(slot, replaced);
  insert(slot, replaced.first, std::move(state));
}

void OpenWindows::add(const Place& place, const Totals& delta) {
  change(place.slot).add(place.span, delta);
  distinctValues_ += delta.allDistinctCounts() * static_cast<std::int64_t>(place.span.size());
}

void OpenWindows::set(const Place& place, const Totals& totals) {
  distinctValues_ += totals.allDistinctCounts() -
                     slots_[place.slot].totalsAt(place.span.first).allDistinctCounts();
  change(place.slot).set(place.span.first, totals);
}

void OpenWindows::noteDecision(const Place& place, std::optional<AuditId> decision) {
  change(place.slot).change(place.span.first).decision = decision;
}

void OpenWindows::resume(const Place& place, const LastRevision& last) {
  change(place.slot).change(place.span.first).last = last;
}

void OpenWindows::arm(const Place& place,
                      absl::FunctionRef<std::optional<Time>(const WindowState&)> dueOf) {
  KeyWindows& states = change(place.slot);
  states.takeIdle(place.span, [&](std::size_t index) {
    const WindowState& state = states.all()[index];
    if (state.due) return;
    if (const std::optional<Time> due = dueOf(state)) {
      states.change(index).due = due;
      setTimer(*due, state.window.to, place.slot, index);
    }
  });
}

void OpenWindows::forgetAnswers() {
  for (KeyWindows& states : slots_) {
    for (std::size_t index = 0; index < states.all().size(); ++index) states.markIdle(index);
  }
}

Totals OpenWindows::totalsOf(const WindowKey& state) const {
  const KeyWindows* states = find(state.key);
  if (states == nullptr) return {};
  const std::size_t index = states->indexOfEnd(state.window.to);
  const bool found = index < states->all().size() && states->all()[index].window == state.window;
  return found ? states->totalsAt(index) : Totals();
}

WindowList OpenWindows::overlapping(std::string_view key, TimeRange range) const {
  const KeyWindows* states = find(key);
  if (states == nullptr) return {};
  const std::size_t first = states->indexOfEnd(range.from + Duration(1));
  std::size_t end = first;
  while (end < states->all().size() && states->all()[end].window.from < range.to) ++end;
  return states->all().part(first, end);
}

void OpenWindows::prefetch(std::string_view latest, std::string_view later,
                           std::string_view soon) const {
  slotOfKey_.prefetch(hash128(latest));
  if (const KeyWindows* states = find(later)) states->prefetch();
  if (const KeyWindows* states = find(soon)) states->prefetchWindow(states->all().size() - 1);
}

void OpenWindows::visitAll(absl::FunctionRef<void(const WindowKey&, const Totals&)> visit) const {
  for (const KeyWindows& states : slots_) {
    for (std::size_t index = 0; index < states.all().size(); ++index) {
      visit({states.all()[index].window, states.key()}, states.totalsAt(index));
    }
  }
}

void OpenWindows::setTimer(Time due, Time windowEnd, Slot slot, std::size_t index) {
  timers_.push({due, windowEnd, slot, static_cast<std::uint32_t>(index)});
}

void OpenWindows::fireTimers(Time clock, StateVisitor visit) {
  while (nextTimer() <= clock) {
    const WindowTimer timer = timers_.pop();
    if (const WindowTimer* later = timers_.ahead(kKeysAhead)) slots_[later->slot].prefetch();
    if (const WindowTimer* soon = timers_.ahead(kKeysAhead / 2))
      slots_[soon->slot].prefetchWindow(soon->index);

    const KeyWindows& states = slots_[timer.slot];
    const std::size_t index = states.indexOfEnd(timer.windowEnd, timer.index);
    if (index == states.all().size() || states.all()[index].due != timer.due) continue;
    WindowState& state = change(timer.slot).change(index);
    state.due.reset();
    addVisit(state.window.to, timer.slot, index);
  }
  visitInOrder(visit);
}

Time OpenWindows::nextEndAfter(Time frontier) const {
  const auto next = byEnd_.upper_bound(frontier);
  return next == byEnd_.end() ? kDistantFuture : next->first;
}

Time OpenWindows::lastEnd() const {
  return byEnd_.empty() ? kDistantPast : byEnd_.rbegin()->first;
}

void OpenWindows::visitEnding(Time from, Time to, StateVisitor visit) {
  for (auto ending = byEnd_.upper_bound(from); ending != byEnd_.end() && ending->first <= to;
       ++ending) {
    const std::span<const Slot> slots(ending->second.data(), ending->second.size());
    for (std::size_t at = 0; at < slots.size(); ++at) {
      if (at + kKeysAhead < slots.size()) {
        slots_[slots[at + kKeysAhead]].prefetch();
        __builtin_prefetch(slots_[slots[at + kKeysAhead / 2]].key().data());
      }
      // Windows close at the front of a key's list, and become complete near its back.
      addVisit(ending->first, slots[at],
               ending == byEnd_.begin() ? 0 : slots_[slots[at]].all().size() - 1);
    }
    visitInOrder(visit);
  }
}

void OpenWindows::addVisit(Time windowEnd, Slot slot, std::size_t index) {
  visitOrder_.emplace_back(windowEnd, slots_[slot].key(), visits_.size());
  visits_.push_back({slot, static_cast<std::uint32_t>(index)});
}

void OpenWindows::visitInOrder(StateVisitor visit) {
  sortByTimeAndKey(visitOrder_, [this](std::uint32_t at) {
    return std::string_view(slots_[visits_[at].slot].key());
  });
  const auto nth = [this](std::size_t at) { return visits_[visitOrder_[at].index]; };
  for (std::size_t at = 0; at < visits_.size(); ++at) {
    if (at + kKeysAhead < visits_.size()) {
      slots_[nth(at + kKeysAhead).slot].prefetch();
      if (at + 2 * kKeysAhead < visits_.size())
        __builtin_prefetch(&visits_[visitOrder_[at + 2 * kKeysAhead].index]);
      slots_[nth(at + kKeysAhead / 2).slot].prefetchWindow(nth(at + kKeysAhead / 2).index);
    }
    KeyWindows& states = change(nth(at).slot);
    const std::size_t index = states.indexOfEnd(visitOrder_[at].time, nth(at).index);
    WindowState& state = states.change(index);
    state.due.reset();
    states.markIdle(index);
    visit(states.openKey(), state, states.totalsAt(index));
  }
  visits_.clear();
  visitOrder_.clear();
}

std::int64_t OpenWindows::countEnding(Time from, Time to) const {
  if (grid_.hasSessions() && from == kDistantPast && to == kDistantFuture) return count_;
  std::int64_t count = 0;
  for (auto ending = byEnd_.upper_bound(from); ending != byEnd_.end() && ending->first <= to;
       ++ending) {
    count += grid_.hasSessions() ? std::ssize(ending->second) : 1;
  }
  return count;
}

// Saves the windows that changed, or all of them once most of the ledger's copies are outdated.
// That bounds both the writing for each change and the reading at a restart.
void OpenWindows::save(StateBackend& state) {
  constexpr std::int64_t kMostCopiesPerState = 2;
  constexpr std::size_t kKeysAtOnce = 2048;
  const bool replacing =
      std::exchange(savesAll_, false) || copiesInLedger_ > kMostCopiesPerState * count_;
  if (replacing) {
    state.dropSavedWindows();
    copiesInLedger_ = 0;
  }
  // As a list of SavedKey, without making one.
  Packer keys;
  std::size_t keyCount = 0;
  const auto write = [&] {
    Packer count;
    count.putUnsigned(std::exchange(keyCount, 0));
    state.saveWindows(count.take() + std::exchange(keys, {}).take());
  };
  std::vector<const WindowState*> taken;
  const auto take = [&](KeyWindows& states) {
    states.takeUnsaved(replacing, taken);
    if (taken.empty()) return;
    copiesInLedger_ += std::ssize(taken);
    keys.putUnsigned(2);
    keys.put(states.key());
    keys.putUnsigned(taken.size());
    for (const WindowState* one : taken) keys.put(*one);
    if (++keyCount == kKeysAtOnce) write();
  };
  if (replacing) {
    std::ranges::for_each(slots_, take);
  } else {
    for (std::size_t at = 0; at < unsavedSlots_.size(); ++at) {
      if (at + kKeysAhead < unsavedSlots_.size()) {
        slots_[unsavedSlots_[at + kKeysAhead]].prefetch();
        const KeyWindows& soon = slots_[unsavedSlots_[at + kKeysAhead / 2]];
        soon.prefetchWindow(soon.all().size() - 1);
      }
      take(slots_[unsavedSlots_[at]]);
    }
  }
  unsavedSlots_.clear();
  if (keyCount > 0) write();
}

void OpenWindows::dropSaved(StateBackend& state) {
  state.dropSavedWindows();
  savesAll_ = true;
}

const KeyWindows* OpenWindows::find(std::string_view key) const {
  const auto found = slotOfKey_.find(hash128(key));
  return found == slotOfKey_.end() ? nullptr : &slots_[found->second];
}

KeyWindows& OpenWindows::change(Slot slot) {
  KeyWindows& states = slots_[slot];
  if (!states.hasUnsaved() && (unsavedSlots_.empty() || unsavedSlots_.back() != slot)) {
    unsavedSlots_.push_back(slot);
  }
  return states;
}

}  // namespace tidemark
