#include "engine/windowing/key_windows.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace tidemark {

namespace {

constexpr std::size_t kMostPanesPerDropped = 16;

}  // namespace

std::size_t KeyPanes::search(Time end) const {
  const auto endOf = [](const OpenPane& pane) { return pane.window.to; };
  return std::ranges::lower_bound(all(), end, {}, endOf) - all().begin();
}

Totals KeyPanes::totalsAt(std::size_t index) const {
  const OpenPane& pane = all()[index];
  Totals totals = pane.settled;
  for (const Spread& spread : spreads_) {
    if (spread.firstEnd <= pane.window.to && pane.window.to <= spread.lastEnd) {
      totals += spread.delta;
    }
  }
  return totals;
}

OpenPane& KeyPanes::change(std::size_t index) {
  OpenPane& pane = panes_[dropped_ + index];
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
  const Time firstEnd = all()[span.first].window.to;
  const Time lastEnd = all()[span.end - 1].window.to;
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
  constexpr std::size_t kFewPanes = 64;
  const auto at = [this](std::size_t place) {
    return panes_.begin() + static_cast<std::ptrdiff_t>(place);
  };
  if (all().size() < 2 * index + kFewPanes) {
    panes_.insert(at(dropped_ + index), std::move(pane));
  } else {
    if (dropped_ == 0) {
      dropped_ = panes_.size() / kMostPanesPerDropped / 2;
      panes_.insert(panes_.begin(), dropped_, OpenPane());
    }
    *std::move(at(dropped_), at(dropped_ + index), at(dropped_ - 1)) = std::move(pane);
    --dropped_;
  }
  markIdle(index);
}

void KeyPanes::erase(PaneSpan span) {
  takeIdle(span, [](std::size_t /*index*/) {});
  const auto remove = [this](std::size_t first, std::size_t end) {
    panes_.erase(panes_.begin() + static_cast<std::ptrdiff_t>(first),
                 panes_.begin() + static_cast<std::ptrdiff_t>(end));
  };
  if (span.first > 0) return remove(dropped_ + span.first, dropped_ + span.end);
  dropped_ += span.size();
  if (dropped_ * kMostPanesPerDropped >= panes_.size()) remove(0, std::exchange(dropped_, 0));
}

void KeyPanes::markIdle(std::size_t index) {
  if (!overlapping_) return;
  const Time end = all()[index].window.to;
  const auto place = std::ranges::lower_bound(idleEnds_, end);
  if (place == idleEnds_.end() || *place != end) idleEnds_.insert(place, end);
}

void KeyPanes::takeIdle(PaneSpan span, absl::FunctionRef<void(std::size_t)> visit) {
  if (!overlapping_) {
    for (std::size_t index = span.first; index < span.end; ++index) visit(index);
    return;
  }
  const auto first = std::ranges::lower_bound(idleEnds_, all()[span.first].window.to);
  const Time lastEnd = all()[span.end - 1].window.to;
  auto at = first;
  for (std::size_t next = span.first; at != idleEnds_.end() && *at <= lastEnd; ++at) {
    next = indexOfEnd(*at, next);
    visit(next++);
  }
  idleEnds_.erase(first, at);
}

std::vector<OpenPane> KeyPanes::takeUnsaved(bool everyOne) {
  settle();
  const Time first = std::exchange(firstUnsavedEnd_, kDistantFuture);
  std::vector<OpenPane> taken;
  for (std::size_t index = everyOne ? 0 : indexOfEnd(first); index < all().size(); ++index) {
    OpenPane& pane = panes_[dropped_ + index];
    if (std::exchange(pane.unsaved, false) || everyOne) taken.push_back(pane);
  }
  return taken;
}

void KeyPanes::settle() {
  for (const Spread& spread : spreads_) {
    for (std::size_t index = indexOfEnd(spread.firstEnd);
         index < all().size() && all()[index].window.to <= spread.lastEnd; ++index) {
      change(index).settled += spread.delta;
    }
  }
  spreads_.clear();
}

}  // namespace tidemark
