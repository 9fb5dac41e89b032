#include <algorithm>

#include "engine/windowing/open_panes.h"
#include "engine/windowing/state_size.h"

// How panes come to be, grow and go.

namespace tidemark {
namespace {

void supersede(OpenPane& session) {
  if (session.last.number > 0) session.superseded.push_back(session.last);
  session.last = {};
}

// The joined session keeps the earlier timer, and the storm cap goes on counting.
void absorb(OpenPane& session, OpenPane later) {
  supersede(later);
  session.settled += later.settled;
  session.superseded.insert(session.superseded.end(), later.superseded.begin(),
                            later.superseded.end());
  session.corrections = std::max(session.corrections, later.corrections);
  session.firstEventAt = std::min(session.firstEventAt, later.firstEventAt);
  if (later.due) session.due = std::min(session.due.value_or(kDistantFuture), *later.due);
}

}  // namespace

OpenPanes::Place OpenPanes::placeEvent(std::string_view key, Time eventTime, Time clock) {
  const Slot slot = slotOf(key);
  if (grid_.hasSessions()) return placeSession(slot, grid_.sessionOf(eventTime), clock);
  const WindowGrid::Cover& cover = grid_.coverOf(eventTime);
  const KeyPanes& panes = slots_[slot];
  const std::size_t first =
      placeWindow(slot, cover.first, clock, panes.all().size() - cover.windows);
  const std::size_t end = first + cover.windows;
  if (end > panes.all().size() || panes.all()[end - 1].window.to != cover.lastEnd) {
    for (std::size_t nth = 1; nth < cover.windows; ++nth) {
      std::ignore = placeWindow(slot, grid_.windowAt(cover, nth), clock, first + nth);
    }
  }
  return {slot, {first, end}};
}

OpenPanes::Place OpenPanes::placePane(const Pane& pane, Time clock) {
  const Slot slot = slotOf(pane.key);
  const std::size_t index = placeWindow(slot, pane.window, clock, 0);
  return {slot, {index, index + 1}};
}

std::size_t OpenPanes::placeWindow(Slot slot, Window window, Time clock, std::size_t guess) {
  const KeyPanes& panes = slots_[slot];
  const std::size_t index = panes.indexOfEnd(window.to, guess);
  if (index == panes.all().size() || panes.all()[index].window.to != window.to) {
    insert(slot, index, {.window = window, .firstEventAt = clock});
  }
  return index;
}

OpenPanes::Place OpenPanes::placeSession(Slot slot, Window own, Time clock) {
  KeyPanes& panes = change(slot);
  const std::size_t first = panes.indexOfEnd(own.from + Duration(1));
  std::size_t end = first;
  while (end < panes.all().size() && panes.all()[end].window.from < own.to) ++end;
  const Place place{slot, {first, first + 1}, end > first + 1};
  if (end == first) {
    insert(slot, first, {.window = own, .firstEventAt = clock});
    return place;
  }
  const Window before = panes.all()[first].window;
  const Window joined{std::min(own.from, before.from),
                      std::max(own.to, panes.all()[end - 1].window.to)};
  if (joined == before) return place;

  OpenPane& session = panes.change(first);
  supersede(session);
  for (std::size_t later = first + 1; later < end; ++later) {
    distinctValues_ += panes.all()[later].settled.distinct;  // which erasing it takes away
    absorb(session, panes.all()[later]);
  }
  if (place.joinedSessions) erase(slot, {first + 1, end});
  unlist(slot, before);
  panes.change(first).window = joined;
  list(slot, joined);
  return place;
}

std::vector<Key> OpenPanes::dropUpTo(Time frontier) {
  std::vector<Key> gone;
  while (!byEnd_.empty() && byEnd_.begin()->first <= frontier) {
    const Slot slot = byEnd_.begin()->second;
    KeyPanes& panes = slots_[slot];
    erase(slot, {0, panes.indexOfEnd(frontier + Duration(1))});
    if (!panes.all().empty()) continue;
    bytes_ -= state_size::ofKey(std::ssize(gone.emplace_back(panes.key())));
    slotOfKey_.erase(panes.key());
    freeSlots_.push_back(slot);
  }
  return gone;
}

OpenPanes::Slot OpenPanes::slotOf(std::string_view key) {
  const auto found = slotOfKey_.find(key);
  if (found != slotOfKey_.end()) return found->second;
  auto slot = static_cast<Slot>(slots_.size());
  if (freeSlots_.empty()) {
    slots_.emplace_back(Key(key), grid_.slides());
  } else {
    slot = freeSlots_.back();
    freeSlots_.pop_back();
    slots_[slot] = KeyPanes(Key(key), grid_.slides());
  }
  bytes_ += state_size::ofKey(std::ssize(key));
  slotOfKey_.emplace(Key(key), slot);
  return slot;
}

void OpenPanes::insert(Slot slot, std::size_t index, OpenPane pane) {
  list(slot, pane.window);
  distinctValues_ += pane.settled.distinct;
  slots_[slot].insert(index, std::move(pane));
}

void OpenPanes::erase(Slot slot, PaneSpan span) {
  KeyPanes& panes = slots_[slot];
  for (std::size_t index = span.first; index < span.end; ++index) {
    unlist(slot, panes.all()[index].window);
    distinctValues_ -= panes.totalsAt(index).distinct;
  }
  panes.erase(span);
}

void OpenPanes::list(Slot slot, Window window) {
  byEnd_.emplace(window.to, slot);
  ++countByStart_[window.from];
  bytes_ += state_size::kPane;
}

void OpenPanes::unlist(Slot slot, Window window) {
  byEnd_.erase({window.to, slot});
  const auto start = countByStart_.find(window.from);
  if (--start->second == 0) countByStart_.erase(start);
  bytes_ -= state_size::kPane;
}

}  // namespace tidemark
