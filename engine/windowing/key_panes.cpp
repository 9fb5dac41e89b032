#include "engine/windowing/key_panes.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace tidemark {

std::size_t KeyPanes::indexOfEnd(Time end, std::size_t guess) const {
  if (guess < panes_.size() && panes_[guess].window.to == end) return guess;
  const auto endOf = [](const OpenPane& pane) { return pane.window.to; };
  return std::ranges::lower_bound(panes_, end, {}, endOf) - panes_.begin();
}

Totals KeyPanes::totalsAt(std::size_t index) const {
  const OpenPane& pane = panes_[index];
  Totals totals = pane.settled;
  for (const Spread& spread : spreads_) {
    if (spread.firstEnd <= pane.window.to && pane.window.to <= spread.lastEnd) {
      totals += spread.delta;
    }
  }
  return totals;
}

OpenPane& KeyPanes::change(std::size_t index) {
  OpenPane& pane = panes_[index];
  pane.unsaved = true;
  firstUnsavedEnd_ = std::min(firstUnsavedEnd_, pane.window.to);
  return pane;
}

void KeyPanes::add(PaneSpan span, Totals delta) {
  constexpr std::size_t kMostSpreads = 32;  // each revision has to add them up
  if (span.size() == 1) {
    change(span.first).settled += delta;
    return;
  }
  const Time firstEnd = panes_[span.first].window.to;
  const Time lastEnd = panes_[span.end - 1].window.to;
  for (Spread& spread : std::views::reverse(spreads_)) {
    if (spread.firstEnd != firstEnd || spread.lastEnd != lastEnd) continue;
    spread.delta += delta;
    return;
  }
  if (spreads_.size() == kMostSpreads) settle();
  spreads_.push_back({firstEnd, lastEnd, delta});
  firstUnsavedEnd_ = std::min(firstUnsavedEnd_, firstEnd);
}

void KeyPanes::insert(std::size_t index, OpenPane pane) {
  panes_.insert(panes_.begin() + static_cast<std::ptrdiff_t>(index), std::move(pane));
  markIdle(index);
}

void KeyPanes::erase(PaneSpan span) {
  takeIdle(span, [](std::size_t /*index*/) {});
  const auto first = panes_.begin() + static_cast<std::ptrdiff_t>(span.first);
  panes_.erase(first, first + static_cast<std::ptrdiff_t>(span.size()));
}

void KeyPanes::markIdle(std::size_t index) {
  if (!overlapping_) return;
  const Time end = panes_[index].window.to;
  const auto place = std::ranges::lower_bound(idleEnds_, end);
  if (place == idleEnds_.end() || *place != end) idleEnds_.insert(place, end);
}

void KeyPanes::takeIdle(PaneSpan span, absl::FunctionRef<void(std::size_t)> visit) {
  if (!overlapping_) {
    for (std::size_t index = span.first; index < span.end; ++index) visit(index);
    return;
  }
  const auto first = std::ranges::lower_bound(idleEnds_, panes_[span.first].window.to);
  const Time lastEnd = panes_[span.end - 1].window.to;
  auto at = first;
  for (std::size_t next = span.first; at != idleEnds_.end() && *at <= lastEnd; ++at) {
    next = indexOfEnd(*at, next);
    visit(next++);
  }
  idleEnds_.erase(first, at);
}

std::vector<OpenPane> KeyPanes::takeUnsaved(bool all) {
  settle();
  const Time first = std::exchange(firstUnsavedEnd_, kDistantFuture);
  std::vector<OpenPane> taken;
  for (std::size_t index = all ? 0 : indexOfEnd(first); index < panes_.size(); ++index) {
    if (std::exchange(panes_[index].unsaved, false) || all) taken.push_back(panes_[index]);
  }
  return taken;
}

void KeyPanes::settle() {
  for (const Spread& spread : spreads_) {
    for (std::size_t index = indexOfEnd(spread.firstEnd);
         index < panes_.size() && panes_[index].window.to <= spread.lastEnd; ++index) {
      change(index).settled += spread.delta;
    }
  }
  spreads_.clear();
}

}  // namespace tidemark
