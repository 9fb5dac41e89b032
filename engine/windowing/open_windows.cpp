#include "engine/windowing/open_windows.h"

#include <algorithm>

#include "engine/base/packing.h"

namespace tidemark {
namespace {

constexpr auto kLastSlot = std::numeric_limits<OpenPanes::Slot>::max();

struct SavedKey {
  Key key;
  std::vector<OpenPane> panes;

  static auto packed(auto& self) { return std::tie(self.key, self.panes); }
};

__uint128_t startOf(std::string_view key) {
  __uint128_t start = 0;
  for (std::size_t at = 0; at < sizeof start; ++at) {
    start = start << 8 | (at < key.size() ? static_cast<std::uint8_t>(key[at]) : 0);
  }
  return start;
}

}  // namespace

OpenPanes::OpenPanes(const WindowSettings& settings, const std::vector<std::string>& saved,
                     Time closedFrontier)
    : grid_(settings) {
  for (const std::string& bytes : saved) {
    for (SavedKey& group : unpack<std::vector<SavedKey>>(bytes)) {
      copiesInLedger_ += std::ssize(group.panes);
      for (OpenPane& pane : group.panes) {
        if (pane.window.to > closedFrontier) restore(group.key, std::move(pane));
      }
    }
  }
  for (Slot slot = 0; slot < slots_.size(); ++slot) {
    for (const OpenPane& pane : slots_[slot].all()) {
      if (pane.due) timers_.push({*pane.due, pane.window.to, slot});
    }
  }
}

// A later copy of a session covers all that it replaces: once one has shrunk, all are saved anew.
void OpenPanes::restore(const Key& key, OpenPane pane) {
  const Slot slot = slotOf(key);
  const KeyPanes& panes = slots_[slot];
  const Time firstEnd = grid_.hasSessions() ? pane.window.from + Duration(1) : pane.window.to;
  const PaneSpan replaced{panes.indexOfEnd(firstEnd),
                          panes.indexOfEnd(pane.window.to + Duration(1))};
  if (replaced.size() > 0) erase(slot, replaced);
  insert(slot, replaced.first, std::move(pane));
}

void OpenPanes::add(const Place& place, Totals delta) {
  change(place.slot).add(place.span, delta);
  distinctValues_ += delta.distinct * static_cast<std::int64_t>(place.span.size());
}

void OpenPanes::noteDecision(const Place& place, std::optional<AuditId> decision) {
  change(place.slot).change(place.span.first).decision = decision;
}

void OpenPanes::resume(const Place& place, const LastRevision& last) {
  change(place.slot).change(place.span.first).last = last;
}

void OpenPanes::arm(const Place& place,
                    absl::FunctionRef<std::optional<Time>(const OpenPane&)> dueOf) {
  KeyPanes& panes = change(place.slot);
  panes.takeIdle(place.span, [&](std::size_t index) {
    const OpenPane& pane = panes.all()[index];
    if (pane.due) return;
    if (const std::optional<Time> due = dueOf(pane)) {
      panes.change(index).due = due;
      timers_.push({*due, pane.window.to, place.slot});
    }
  });
}

void OpenPanes::forgetAnswers() {
  for (KeyPanes& panes : slots_) {
    for (std::size_t index = 0; index < panes.all().size(); ++index) panes.markIdle(index);
  }
}

Totals OpenPanes::totalsOf(const Pane& pane) const {
  const KeyPanes* panes = find(pane.key);
  if (panes == nullptr) return {};
  const std::size_t index = panes->indexOfEnd(pane.window.to);
  const bool found = index < panes->all().size() && panes->all()[index].window == pane.window;
  return found ? panes->totalsAt(index) : Totals();
}

std::span<const OpenPane> OpenPanes::overlapping(std::string_view key, TimeRange range) const {
  const KeyPanes* panes = find(key);
  if (panes == nullptr) return {};
  const auto later = panes->all().subspan(panes->indexOfEnd(range.from + Duration(1)));
  return {later.begin(), std::ranges::find_if(later, [&](const OpenPane& pane) {
            return pane.window.from >= range.to;
          })};
}

void OpenPanes::visitAll(absl::FunctionRef<void(const Pane&, Totals)> visit) const {
  for (const KeyPanes& panes : slots_) {
    for (std::size_t index = 0; index < panes.all().size(); ++index) {
      visit({panes.all()[index].window, panes.key()}, panes.totalsAt(index));
    }
  }
}

void OpenPanes::fireTimers(Time clock, PaneVisitor visit) {
  std::vector<Visit> visits;
  for (; nextTimer() <= clock; timers_.pop()) {
    const Timer& timer = timers_.top();
    const KeyPanes& panes = slots_[timer.slot];
    const std::size_t index = panes.indexOfEnd(timer.windowEnd);
    if (index == panes.all().size() || panes.all()[index].due != timer.due) continue;
    OpenPane& pane = change(timer.slot).change(index);
    pane.due.reset();
    visits.push_back({pane.window.to, timer.slot, index});
  }
  visitInOrder(visits, visit);
}

Time OpenPanes::nextEndAfter(Time frontier) const {
  const auto next = byEnd_.upper_bound({frontier, kLastSlot});
  return next == byEnd_.end() ? kDistantFuture : next->first;
}

Time OpenPanes::lastEnd() const {
  return byEnd_.empty() ? kDistantPast : byEnd_.rbegin()->first;
}

Time OpenPanes::firstStart() const {
  return countByStart_.empty() ? kDistantFuture : countByStart_.begin()->first;
}

void OpenPanes::visitEnding(Time from, Time to, PaneVisitor visit) {
  std::vector<Visit> visits;
  for (auto at = byEnd_.upper_bound({from, kLastSlot}); at != byEnd_.end() && at->first <= to;
       ++at) {
    visits.push_back({at->first, at->second, slots_[at->second].indexOfEnd(at->first)});
  }
  visitInOrder(visits, visit);
}

void OpenPanes::visitInOrder(std::vector<Visit>& visits, PaneVisitor visit) {
  for (Visit& next : visits) next.keyStart = startOf(slots_[next.slot].key());
  std::ranges::sort(visits, [this](const Visit& a, const Visit& b) {
    if (a.windowEnd != b.windowEnd) return a.windowEnd < b.windowEnd;
    if (a.keyStart != b.keyStart) return a.keyStart < b.keyStart;
    return slots_[a.slot].key() < slots_[b.slot].key();
  });
  for (const Visit& next : visits) {
    KeyPanes& panes = change(next.slot);
    OpenPane& pane = panes.change(next.index);
    pane.due.reset();
    panes.markIdle(next.index);
    visit(panes.key(), pane, panes.totalsAt(next.index));
  }
}

std::int64_t OpenPanes::countEnding(Time from, Time to) const {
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

// Saves the panes that changed, or all of them once most of the ledger's copies are outdated. That
// bounds both the writing for each change and the reading at a restart.
void OpenPanes::save(StateBackend& state) {
  constexpr std::int64_t kMostCopiesPerPane = 4;
  const bool replacing =
      std::exchange(hasShrunk_, false) || copiesInLedger_ > kMostCopiesPerPane * std::ssize(byEnd_);
  std::vector<SavedKey> saved;
  const auto take = [&](KeyPanes& panes) {
    SavedKey group{panes.key(), panes.takeUnsaved(replacing)};
    copiesInLedger_ += std::ssize(group.panes);
    if (!group.panes.empty()) saved.push_back(std::move(group));
  };
  if (replacing) {
    copiesInLedger_ = 0;
    std::ranges::for_each(slots_, take);
  } else {
    for (const Slot slot : unsavedSlots_) take(slots_[slot]);
  }
  unsavedSlots_.clear();
  if (replacing || !saved.empty()) state.savePanes(pack(saved), replacing);
}

const KeyPanes* OpenPanes::find(std::string_view key) const {
  const auto found = slotOfKey_.find(key);
  return found == slotOfKey_.end() ? nullptr : &slots_[found->second];
}

KeyPanes& OpenPanes::change(Slot slot) {
  KeyPanes& panes = slots_[slot];
  if (!panes.hasUnsaved() && (unsavedSlots_.empty() || unsavedSlots_.back() != slot)) {
    unsavedSlots_.push_back(slot);
  }
  return panes;
}

}  // namespace tidemark
