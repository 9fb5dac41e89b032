#include <algorithm>

#include "engine/windowing/open_windows.h"
#include "engine/windowing/state_size.h"

// How windows come to be, grow and go.

namespace tidemark {
namespace {

void supersede(WindowState& session) {
  if (session.last.totals.count > 0) session.superseded.push_back(session.last);
  session.last = {};
}

// The joined session keeps the earlier timer, and the storm cap goes on counting.
void absorb(WindowState& session, WindowState later) {
  supersede(later);
  session.base += later.base;
  session.superseded.insert(session.superseded.end(), later.superseded.begin(),
                            later.superseded.end());
  session.corrections = std::max(session.corrections, later.corrections);
  session.firstEventAt = std::min(session.firstEventAt, later.firstEventAt);
  if (later.due) session.due = std::min(session.due.value_or(kDistantFuture), *later.due);
}

// Takes the second piece out of a session, as a session of its own with the same timer.
WindowState cutOff(WindowState& session) {
  const CountedSession second = session.pieces.back();
  // Both keep the distinct counts of the whole until they are counted again.
  const Totals distinct = session.base.onlyDistinct();
  session.base = session.pieces.front().totals + distinct;
  session.pieces.clear();
  WindowState rest{.window = second.window,
                   .due = session.due,
                   .corrections = session.corrections,
                   .base = second.totals + distinct,
                   .firstEventAt = session.firstEventAt};

  for (const LastRevision& old : session.superseded) {
    if (old.window != rest.window && old.window.overlaps(rest.window))
      rest.superseded.push_back(old);
  }
  std::erase_if(session.superseded,
                [&](const LastRevision& old) { return old.window.from >= rest.window.from; });
  return rest;
}

// Of sessions that an event joins into one that reaches out of its period: nothing if all their
// events lie in the first period.
std::vector<CountedSession> piecesOf(WindowList sessions, const CountedSession& event,
                                     Time periodEnd) {
  std::vector<CountedSession> pieces(2, {.window = {kDistantFuture, kDistantPast}});
  const auto add = [&](const CountedSession& part) {
    CountedSession& piece = pieces[part.window.from < periodEnd ? 0 : 1];
    piece.window = {std::min(piece.window.from, part.window.from),
                    std::max(piece.window.to, part.window.to)};
    piece.totals += part.totals;
  };
  add(event);
  for (std::size_t at = 0; at < sessions.size(); ++at)
    std::ranges::for_each(sessions[at].countedPieces(), add);
  if (pieces[1].totals.count == 0) pieces.clear();
  return pieces;
}

}  // namespace

OpenWindows::Place OpenWindows::addEvent(std::string_view key, Time eventTime, const Totals& event,
                                         Time clock) {
  const Slot slot = slotOf(key);
  const Place place = grid_.hasSessions() ? placeSession(slot, eventTime, event, clock)
                                          : placeEvent(slot, eventTime, clock);
  add(place, event);
  return place;
}

OpenWindows::Place OpenWindows::placeEvent(Slot slot, Time eventTime, Time clock) {
  const WindowGrid::Cover& cover = grid_.coverOf(eventTime);
  const KeyWindows& states = slots_[slot];
  const std::size_t first =
      placeWindow(slot, cover.first, clock, states.all().size() - cover.windows);
  const std::size_t end = first + cover.windows;
  if (end > states.all().size() || states.all()[end - 1].window.to != cover.lastEnd) {
    for (std::size_t nth = 1; nth < cover.windows; ++nth) {
      std::ignore = placeWindow(slot, grid_.windowAt(cover, nth), clock, first + nth);
    }
  }
  return {slot, {first, end}};
}

OpenWindows::Place OpenWindows::placeWindow(const WindowKey& state, Time clock) {
  const Slot slot = slotOf(state.key);
  const std::size_t index = placeWindow(slot, state.window, clock, 0);
  return {slot, {index, index + 1}};
}

std::size_t OpenWindows::placeWindow(Slot slot, Window window, Time clock, std::size_t guess) {
  const KeyWindows& states = slots_[slot];
  const std::size_t index = states.indexOfEnd(window.to, guess);
  if (index == states.all().size() || states.all()[index].window.to != window.to) {
    insert(slot, index, {.window = window, .firstEventAt = clock});
  }
  return index;
}

OpenWindows::Place OpenWindows::placeSession(Slot slot, Time eventTime, const Totals& event,
                                             Time clock) {
  KeyWindows& states = change(slot);
  const std::size_t first = states.indexOfEnd(eventTime + Duration(1));
  const Time start = first < states.all().size()
                         ? std::min(eventTime, states.all()[first].window.from)
                         : eventTime;
  const Time cut = grid_.cutOf(start);
  const Window own{eventTime, std::min(grid_.sessionOf(eventTime).to, cut)};
  std::size_t end = first;
  while (end < states.all().size() && states.all()[end].window.from < own.to) ++end;
  Place place{slot, {first, first + 1}, end > first + 1};
  if (end == first) {
    insert(slot, first, {.window = own, .firstEventAt = clock});
    return place;
  }

  // The event may have made the last of them long.
  const bool shrinks = states.all()[end - 1].window.to > cut;
  if (shrinks) {
    WindowState& last = states.change(end - 1);
    supersede(last);
    std::optional<WindowState> rest;
    if (!last.pieces.empty()) rest = cutOff(last);
    resizeSession(slot, end - 1, {last.window.from, cut});
    if (last.due) setTimer(*last.due, cut, slot, end - 1);
    if (rest && rest->due) setTimer(*rest->due, rest->window.to, slot, end);
    place.cutOff = rest.has_value();
    if (rest) insert(slot, end, std::move(*rest));
    place.regrouped |= place.cutOff;
    savesAll_ = true;
  }

  const Window joined{start, std::max(own.to, states.all()[end - 1].window.to)};
  std::vector<CountedSession> pieces;
  if (grid_.crossesPeriods(joined)) {
    pieces = piecesOf(states.all().part(first, end), {own, event}, grid_.periodOf(start).to);
  }
  WindowState& session = states.change(first);
  session.pieces = std::move(pieces);
  if (joined == session.window) return place;
  supersede(session);
  for (std::size_t later = first + 1; later < end; ++later) {
    distinctValues_ += states.all()[later].base.allDistinctCounts();  // which erasing it takes away
    absorb(session, states.all()[later]);
  }
  if (end > first + 1) erase(slot, {first + 1, end});
  resizeSession(slot, first, joined);
  return place;
}

void OpenWindows::resizeSession(Slot slot, std::size_t index, Window window) {
  unlist(slot, std::exchange(slots_[slot].change(index).window, window));
  list(slot, window);
}

std::vector<Key> OpenWindows::dropUpTo(Time frontier) {
  std::vector<Key> gone;
  constexpr std::size_t kLookAhead = 12;
  for (; !byEnd_.empty() && byEnd_.begin()->first <= frontier; byEnd_.erase(byEnd_.begin())) {
    const auto& slots = byEnd_.begin()->second;
    for (std::size_t at = 0; at < slots.size(); ++at) {
      if (at + kLookAhead < slots.size()) {
        slots_[slots[at + kLookAhead]].prefetch();
        slots_[slots[at + kLookAhead / 2]].prefetchWindow(0);
      }
      KeyWindows& states = slots_[slots[at]];
      distinctValues_ -= states.totalsAt(0).allDistinctCounts();
      states.erase({0, 1});
      if (!states.all().empty()) continue;
      keyBytes_ -= state_size::ofKey(std::ssize(gone.emplace_back(states.key())));
      slotOfKey_.erase(hash128(states.key()));
      freeSlots_.push_back(slots[at]);
    }
    count_ -= std::ssize(slots);
  }
  return gone;
}

OpenWindows::Slot OpenWindows::slotOf(std::string_view key) {
  const auto found = slotOfKey_.find(hash128(key));
  if (found != slotOfKey_.end()) return found->second;
  auto slot = static_cast<Slot>(slots_.size());
  if (freeSlots_.empty()) {
    slots_.emplace_back(Key(key), grid_.slides());
  } else {
    slot = freeSlots_.back();
    freeSlots_.pop_back();
    slots_[slot] = KeyWindows(Key(key), grid_.slides());
  }
  keyBytes_ += state_size::ofKey(std::ssize(key));
  slotOfKey_.emplace(hash128(key), slot);
  return slot;
}

void OpenWindows::insert(Slot slot, std::size_t index, WindowState state) {
  list(slot, state.window);
  distinctValues_ += state.base.allDistinctCounts();
  slots_[slot].insert(index, std::move(state));
}

void OpenWindows::erase(Slot slot, WindowSpan span) {
  KeyWindows& states = slots_[slot];
  for (std::size_t index = span.first; index < span.end; ++index) {
    unlist(slot, states.all()[index].window);
    distinctValues_ -= states.totalsAt(index).allDistinctCounts();
  }
  states.erase(span);
}

void OpenWindows::list(Slot slot, Window window) {
  byEnd_[window.to].push_back(slot);
  ++count_;
}

void OpenWindows::unlist(Slot slot, Window window) {
  const auto ending = byEnd_.find(window.to);
  auto& slots = ending->second;
  *std::ranges::find(slots, slot) = slots.back();
  slots.pop_back();
  if (slots.empty()) byEnd_.erase(ending);
  --count_;
}

}  // namespace tidemark
