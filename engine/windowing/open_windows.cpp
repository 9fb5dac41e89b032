#include "engine/windowing/open_windows.h"

#include <algorithm>

#include "engine/base/packing.h"

namespace tidemark {
namespace {

constexpr auto kLastSlot = std::numeric_limits<OpenWindows::Slot>::max();

struct SavedKey {
  Key key;
  std::vector<WindowState> states;

  static auto packed(auto& self) { return std::tie(self.key, self.states); }
};

__uint128_t startOf(std::string_view key) {
  __uint128_t start = 0;
  for (std::size_t at = 0; at < sizeof start; ++at) {
    start = start << 8 | (at < key.size() ? static_cast<std::uint8_t>(key[at]) : 0);
  }
  return start;
}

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
    for (const WindowState& state : slots_[slot].all()) {
      if (state.due) timers_.push({*state.due, state.window.to, slot});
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
      timers_.push({*due, state.window.to, place.slot});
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

std::span<const WindowState> OpenWindows::overlapping(std::string_view key, TimeRange range) const {
  const KeyWindows* states = find(key);
  if (states == nullptr) return {};
  const auto later = states->all().subspan(states->indexOfEnd(range.from + Duration(1)));
  return {later.begin(), std::ranges::find_if(later, [&](const WindowState& state) {
            return state.window.from >= range.to;
          })};
}

void OpenWindows::visitAll(absl::FunctionRef<void(const WindowKey&, const Totals&)> visit) const {
  for (const KeyWindows& states : slots_) {
    for (std::size_t index = 0; index < states.all().size(); ++index) {
      visit({states.all()[index].window, states.key()}, states.totalsAt(index));
    }
  }
}

void OpenWindows::fireTimers(Time clock, StateVisitor visit) {
  std::vector<Visit> visits;
  for (; nextTimer() <= clock; timers_.pop()) {
    const Timer& timer = timers_.top();
    const KeyWindows& states = slots_[timer.slot];
    const std::size_t index = states.indexOfEnd(timer.windowEnd);
    if (index == states.all().size() || states.all()[index].due != timer.due) continue;
    WindowState& state = change(timer.slot).change(index);
    state.due.reset();
    visits.push_back({state.window.to, timer.slot, index});
  }
  visitInOrder(visits, visit);
}

Time OpenWindows::nextEndAfter(Time frontier) const {
  const auto next = byEnd_.upper_bound({frontier, kLastSlot});
  return next == byEnd_.end() ? kDistantFuture : next->first;
}

Time OpenWindows::lastEnd() const {
  return byEnd_.empty() ? kDistantPast : byEnd_.rbegin()->first;
}

Time OpenWindows::firstStart() const {
  return countByStart_.empty() ? kDistantFuture : countByStart_.begin()->first;
}

void OpenWindows::visitEnding(Time from, Time to, StateVisitor visit) {
  std::vector<Visit> visits;
  for (auto at = byEnd_.upper_bound({from, kLastSlot}); at != byEnd_.end() && at->first <= to;
       ++at) {
    visits.push_back({at->first, at->second, slots_[at->second].indexOfEnd(at->first)});
  }
  visitInOrder(visits, visit);
}

void OpenWindows::visitInOrder(std::vector<Visit>& visits, StateVisitor visit) {
  for (Visit& next : visits) next.keyStart = startOf(slots_[next.slot].key());
  std::ranges::sort(visits, [this](const Visit& a, const Visit& b) {
    if (a.windowEnd != b.windowEnd) return a.windowEnd < b.windowEnd;
    if (a.keyStart != b.keyStart) return a.keyStart < b.keyStart;
    return slots_[a.slot].key() < slots_[b.slot].key();
  });
  for (const Visit& next : visits) {
    KeyWindows& states = change(next.slot);
    WindowState& state = states.change(next.index);
    state.due.reset();
    states.markIdle(next.index);
    visit(states.key(), state, states.totalsAt(next.index));
  }
}

std::int64_t OpenWindows::countEnding(Time from, Time to) const {
  if (to <= from) return 0;
  if (grid_.hasSessions()) {
    if (from == kDistantPast && to == kDistantFuture) return std::ssize(byEnd_);
    return std::distance(byEnd_.upper_bound({from, kLastSlot}),
                         byEnd_.upper_bound({to, kLastSlot}));
  }
  std::int64_t count = 0;
  for (Time end = nextEndAfter(from); end <= to && end < kDistantFuture; end = nextEndAfter(end)) {
    ++count;
  }
  return count;
}

// Saves the windows that changed, or all of them once most of the ledger's copies are outdated.
// That bounds both the writing for each change and the reading at a restart.
void OpenWindows::save(StateBackend& state) {
  constexpr std::int64_t kMostCopiesPerState = 4;
  const bool replacing = std::exchange(hasShrunk_, false) ||
                         copiesInLedger_ > kMostCopiesPerState * std::ssize(byEnd_);
  std::vector<SavedKey> saved;
  const auto take = [&](KeyWindows& states) {
    SavedKey group{states.key(), states.takeUnsaved(replacing)};
    copiesInLedger_ += std::ssize(group.states);
    if (!group.states.empty()) saved.push_back(std::move(group));
  };
  if (replacing) {
    copiesInLedger_ = 0;
    std::ranges::for_each(slots_, take);
  } else {
    for (const Slot slot : unsavedSlots_) take(slots_[slot]);
  }
  unsavedSlots_.clear();
  if (replacing || !saved.empty()) state.saveWindows(pack(saved), replacing);
}

const KeyWindows* OpenWindows::find(std::string_view key) const {
  const auto found = slotOfKey_.find(key);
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
