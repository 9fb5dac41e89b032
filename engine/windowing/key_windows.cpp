#include "engine/windowing/key_windows.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace tidemark {

namespace {

constexpr std::size_t kMostStatesPerDropped = 16;

}  // namespace

// Most searches end near the newest window, and each window that is looked at may miss the cache.
std::size_t KeyWindows::search(Time end) const {
  const WindowList states = all();
  std::size_t after = states.size();
  std::size_t step = 1;
  for (; step <= after && states[after - step].window.to >= end; step *= 2) {
    after -= step;
    if (states[after].window.to == end) return after;
  }
  const std::size_t first = step <= after ? after - step + 1 : 0;
  return first +
         states.part(first, after).countLeading([end](Window window) { return window.to < end; });
}

Totals KeyWindows::totalsAt(std::size_t index) const {
  const WindowState& state = all()[index];
  Totals totals = state.base;
  for (const Spread& spread : spreads_) {
    if (spread.firstEnd <= state.window.to && state.window.to <= spread.lastEnd) {
      totals += spread.delta;
    }
  }
  return totals;
}

WindowState& KeyWindows::change(std::size_t index) {
  WindowState& state = *states_[dropped_ + index];
  state.unsaved = true;
  firstUnsavedEnd_ = std::min(firstUnsavedEnd_, state.window.to);
  return state;
}

void KeyWindows::add(WindowSpan span, const Totals& delta) {
  constexpr std::size_t kMostSpreads = 32;  // each revision has to add them up
  if (span.size() == 1) {
    change(span.first).base += delta;
    return;
  }
  const Time firstEnd = all()[span.first].window.to;
  const Time lastEnd = all()[span.end - 1].window.to;
  for (Spread& spread : std::views::reverse(spreads_)) {
    if (spread.firstEnd != firstEnd || spread.lastEnd != lastEnd) continue;
    spread.delta += delta;
    return;
  }
  if (spreads_.size() == kMostSpreads) applySpreads();
  spreads_.push_back({firstEnd, lastEnd, delta});
  firstUnsavedEnd_ = std::min(firstUnsavedEnd_, firstEnd);
}

void KeyWindows::set(std::size_t index, const Totals& totals) {
  applySpreads();
  change(index).base = totals;
}

void KeyWindows::insert(std::size_t index, WindowState state) {
  constexpr std::size_t kFewWindows = 64;
  auto owner = std::make_unique<WindowState>(std::move(state));
  const auto at = [this](std::size_t place) {
    return states_.begin() + static_cast<std::ptrdiff_t>(place);
  };
  if (all().size() < 2 * index + kFewWindows) {
    states_.insert(at(dropped_ + index), std::move(owner));
  } else {
    if (dropped_ == 0) {
      dropped_ = states_.size() / kMostStatesPerDropped / 2;
      states_.resize(states_.size() + dropped_);
      std::ranges::rotate(states_, at(states_.size() - dropped_));
    }
    *std::move(at(dropped_), at(dropped_ + index), at(dropped_ - 1)) = std::move(owner);
    --dropped_;
  }
  markIdle(index);
}

void KeyWindows::erase(WindowSpan span) {
  takeIdle(span, [](std::size_t /*index*/) {});
  const auto remove = [this](std::size_t first, std::size_t end) {
    states_.erase(states_.begin() + static_cast<std::ptrdiff_t>(first),
                  states_.begin() + static_cast<std::ptrdiff_t>(end));
  };
  if (span.first > 0) return remove(dropped_ + span.first, dropped_ + span.end);
  for (std::size_t index = 0; index < span.size(); ++index) states_[dropped_++].reset();
  if (dropped_ * kMostStatesPerDropped >= states_.size()) remove(0, std::exchange(dropped_, 0));
}

void KeyWindows::markIdle(std::size_t index) {
  if (!overlapping_) return;
  const Time end = all()[index].window.to;
  const auto place = std::ranges::lower_bound(idleEnds_, end);
  if (place == idleEnds_.end() || *place != end) idleEnds_.insert(place, end);
}

void KeyWindows::takeIdle(WindowSpan span, absl::FunctionRef<void(std::size_t)> visit) {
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

void KeyWindows::takeUnsaved(bool everyOne, std::vector<const WindowState*>& taken) {
  applySpreads();
  const Time first = std::exchange(firstUnsavedEnd_, kDistantFuture);
  taken.clear();
  for (std::size_t index = everyOne ? 0 : indexOfEnd(first); index < all().size(); ++index) {
    WindowState& state = *states_[dropped_ + index];
    if (std::exchange(state.unsaved, false) || everyOne) taken.push_back(&state);
  }
}

void KeyWindows::applySpreads() {
  for (const Spread& spread : spreads_) {
    for (std::size_t index = indexOfEnd(spread.firstEnd);
         index < all().size() && all()[index].window.to <= spread.lastEnd; ++index) {
      change(index).base += spread.delta;
    }
  }
  spreads_.clear();
}

}  // namespace tidemark
