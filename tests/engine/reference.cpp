#include "tests/engine/reference.h"

#include <algorithm>
#include <set>

namespace tidemark::test {
namespace {

// Earliest first. For sessions, the one that the event would make by itself.
std::vector<Window> windowsAround(Time time, const WindowSettings& shape) {
  if (shape.gap) {
    return {
        {time, std::min(time + *shape.gap, alignDown(time, shape.maxLength) + shape.maxLength)}};
  }
  const Duration slide = shape.slide.value_or(shape.size);
  std::vector<Window> windows;
  for (Time start = alignDown(time, slide); start + shape.size > time; start -= slide) {
    windows.insert(windows.begin(), {start, start + shape.size});
  }
  return windows;
}

Totals totalsOf(const std::vector<const Event*>& events, const Pipeline& pipeline) {
  Totals totals{std::ssize(events)};
  std::set<std::string_view> users;
  for (const Event* event : events) {
    totals.sum += whole(event->amount);
    if (pipeline.hasDistinct() && !event->user.empty()) users.insert(event->user);
  }
  totals.distinct = std::ssize(users);
  return totals;
}

}  // namespace

Values batchOf(std::vector<Event> events, const Pipeline& pipeline) {
  std::ranges::sort(events, {}, [](const Event& event) { return event.happened.time; });
  std::map<std::string, std::map<Window, std::vector<const Event*>>> byKey;
  for (const Event& event : events) {
    auto& members = byKey[event.key];
    for (Window window : windowsAround(event.happened.time, pipeline.window)) {
      if (pipeline.window.gap && !members.empty() && members.rbegin()->first.overlaps(window)) {
        const auto session = members.extract(std::prev(members.end()));
        window.from = session.key().from;
        members[window] = session.mapped();
      }
      members[window].push_back(&event);
    }
  }
  Values values;
  for (const auto& [key, windows] : byKey) {
    for (const auto& [window, members] : windows) {
      values[{window, makeKey({key})}] = totalsOf(members, pipeline);
    }
  }
  return values;
}

void Reference::receive(const Event& event, Time arrival) {
  if (!clock_) clock_ = arrival;
  while (*clock_ < arrival) {
    *clock_ += step_;
    updateWatermark();
    if (alignDown(*clock_, pipeline_.recomputeEvery.value_or(step_)) == clock_) runSchedule();
  }
  fates_.add(fateOf(event));
  if (event.kind == Event::Kind::Garbage || isFuture(event)) return;
  if (!watermarkStarts_) {
    const Duration wait =
        std::min<Duration>(std::chrono::minutes(1), pipeline_.watermark.idleTimeout);
    watermarkStarts_ = event.partition.empty() ? *clock_ : *clock_ + wait;
  }
  Partition& partition = partitions_[event.partition];
  partition = {std::max(partition.reached, std::min(event.happened.time, *clock_)), *clock_};
  updateWatermark();
}

Fate Reference::fateOf(const Event& event) {
  if (event.kind == Event::Kind::Garbage) return hold(event, Reason::Invalid);
  if (isFuture(event)) return hold(event, Reason::Future);
  if (event.kind == Event::Kind::Heartbeat) return Fate::Heartbeat;
  if (const auto [first, added] = firstCopies_.emplace(event.id, event); !added) {
    const bool same = first->second.key == event.key && first->second.amount == event.amount;
    return same ? Fate::Duplicate : hold(event, Reason::Conflict);
  }
  const Stage stage = stageOf(event);
  const bool inOpenSession =
      pipeline_.window.gap && std::ranges::any_of(values_, [&](const auto& session) {
        const Pane& pane = session.first;
        return pane.window.contains(event.happened.time) && pane.key == makeKey({event.key}) &&
               stageOf(pane.window) < Stage::Closed;
      });
  if (stage >= Stage::Closed && !inOpenSession) {
    return hold(event, stage == Stage::Closed ? Reason::TooLate : Reason::PastCutoff);
  }
  countedOnArrival_.push_back(event);
  countAgain();
  return stage == Stage::Open ? Fate::OnTime : Fate::Late;
}

Fate Reference::hold(const Event& event, Reason reason) {
  const bool late = reason == Reason::TooLate || reason == Reason::PastCutoff;
  entries_.push_back({.event = event, .reason = reason, .ownsId = late});
  return Fate::Quarantined;
}

void Reference::updateWatermark() {
  if (!watermarkStarts_ || clock_ < watermarkStarts_) return;
  const WatermarkSettings& rules = pipeline_.watermark;
  Time least = kDistantFuture;
  Time greatest = kDistantPast;
  Time lastHeard = kDistantPast;
  for (const auto& [name, partition] : partitions_) {
    if (*clock_ - partition.lastHeard < rules.idleTimeout)
      least = std::min(least, partition.reached);
    greatest = std::max(greatest, partition.reached);
    lastHeard = std::max(lastHeard, partition.lastHeard);
  }
  Time time = std::max(least, greatest - rules.maxLag);
  if (least == kDistantFuture) {
    time = rules.advanceWhenAllIdle ? greatest + (*clock_ - lastHeard) : greatest;
  }
  time -= rules.outOfOrderness;
  if (watermark_ >= time) return;
  watermark_ = time;
  moveWindows({time, time - pipeline_.lateness.allowed, time - pipeline_.lateness.cutoff});
}

void Reference::moveWindows(Reached wanted) {
  for (const auto& [pane, totals] : values_) {
    const auto pass = [&](Time from, Time to, RevisionKind kind) {
      if (pane.window.to <= from || pane.window.to > to) return;
      milestones_.push_back({.pane = pane, .kind = kind, .totals = totals, .emittedAt = *clock_});
    };
    pass(reached_.complete, wanted.complete, RevisionKind::OnTime);
    pass(reached_.closed, wanted.closed, RevisionKind::Final);
  }
  reached_.complete = std::max(reached_.complete, wanted.complete);
  reached_.closed = std::max(reached_.closed, wanted.closed);
  for (std::size_t entry = 0; pipeline_.recomputeEvery && entry < entries_.size(); ++entry) {
    const Held& held = entries_[entry];
    const bool waiting = held.status == EntryStatus::Pending && held.reason == Reason::TooLate;
    if (waiting && isPastCutoff(held.event, wanted.cutoff)) recompute(entry, 0);
  }
  reached_.cutoff = std::max(reached_.cutoff, wanted.cutoff);
  reachedByClock_[*clock_] = reached_;
}

void Reference::runSchedule() {
  for (std::size_t entry = 0; pipeline_.recomputeEvery && entry < entries_.size(); ++entry) {
    recompute(entry, 0);
  }
}

void Reference::endInput() {
  Time last = kDistantPast;
  for (const auto& [pane, totals] : values_) last = std::max(last, pane.window.to);
  if (!clock_) return;
  moveWindows({.complete = last, .closed = last});
  runSchedule();
}

void Reference::recompute(std::size_t entry, AuditId decision) {
  Held& held = entries_[entry];
  if (held.status != EntryStatus::Pending || held.reason != Reason::TooLate) return;
  if (isPastCutoff(held.event, reached_.cutoff) || mustWait(held.event)) return;
  setStatus(held, EntryStatus::Applied, decision);
}

void Reference::approve(std::size_t entry, AuditId decision) {
  Held& held = entries_[entry];
  if (held.reason != Reason::Future) return recompute(entry, decision);
  if (held.status == EntryStatus::Pending && !isFuture(held.event)) admit(held, decision);
}

void Reference::approveOverdue(std::size_t entry, AuditId decision) {
  Held& held = entries_[entry];
  if (isOverdue(held) && !mustWait(held.event)) setStatus(held, EntryStatus::Applied, decision);
}

void Reference::reject(std::size_t entry, AuditId decision) {
  Held& held = entries_[entry];
  if (held.status == EntryStatus::Pending) setStatus(held, EntryStatus::Rejected, decision);
}

void Reference::amend(std::size_t entry, const Event& corrected, AuditId decision) {
  Held& held = entries_[entry];
  held.event = corrected;
  held.ownsId = false;
  admit(held, decision);
}

void Reference::admit(Held& entry, AuditId decision) {
  const auto [first, added] = firstCopies_.emplace(entry.event.id, entry.event);
  entry.ownsId = entry.ownsId || added;
  if (!entry.ownsId) {
    const bool same =
        first->second.key == entry.event.key && first->second.amount == entry.event.amount;
    if (same) return setStatus(entry, EntryStatus::Rejected, decision);
    entry.reason = Reason::Conflict;
  } else if (isPastCutoff(entry.event, reached_.cutoff)) {
    entry.reason = Reason::PastCutoff;
  } else if (mustWait(entry.event)) {
    entry.reason = Reason::TooLate;
  } else {
    setStatus(entry, EntryStatus::Applied, decision);
  }
}

void Reference::undo(AuditId undone, AuditId decision) {
  for (Held& held : entries_) {
    if (held.decision != undone) continue;
    const bool applied = held.status == EntryStatus::Applied;
    setStatus(held, applied ? EntryStatus::Rejected : EntryStatus::Pending, decision);
  }
}

void Reference::setStatus(Held& entry, EntryStatus status, AuditId decision) {
  entry.status = status;
  entry.decision = status == EntryStatus::Pending ? 0 : decision;
  countAgain();
}

void Reference::countAgain() {
  Values now = batchOf(counted(), pipeline_);
  for (const auto& [pane, totals] : values_) {
    if (!now.contains(pane)) changes_[pane].push_back({*clock_, {}, stageOf(pane.window)});
  }
  for (const auto& [pane, totals] : now) {
    if (values_[pane] != totals) changes_[pane].push_back({*clock_, totals, stageOf(pane.window)});
  }
  values_ = std::move(now);
}

std::vector<Event> Reference::counted() const {
  std::vector<Event> events = countedOnArrival_;
  for (const Held& held : entries_) {
    if (held.status == EntryStatus::Applied) events.push_back(held.event);
  }
  return events;
}

bool Reference::isFuture(const Event& event) const {
  return event.happened.time > *clock_ + pipeline_.watermark.maxFuture;
}

bool Reference::isOverdue(const Held& entry) const {
  return entry.status == EntryStatus::Pending &&
         (entry.reason == Reason::TooLate || entry.reason == Reason::PastCutoff) &&
         isPastCutoff(entry.event, reached_.cutoff);
}

// The earliest of its windows, or the session that would result.
Window Reference::windowIfApplied(const Event& event) const {
  const Window own = windowsAround(event.happened.time, pipeline_.window).front();
  if (!pipeline_.window.gap) return own;
  Window joined = own;
  for (const auto& [pane, totals] : values_) {
    if (!pane.window.overlaps(own) || pane.key != makeKey({event.key})) continue;
    joined = {std::min(joined.from, pane.window.from), std::max(joined.to, pane.window.to)};
  }
  return joined;
}

bool Reference::isPastCutoff(const Event& event, Time cutoff) const {
  const Window window = windowIfApplied(event);
  if (window.to <= cutoff) return true;
  return pipeline_.window.gap && std::ranges::any_of(values_, [&](const auto& session) {
           const Pane& pane = session.first;
           return pane.window.to <= cutoff && pane.window.overlaps(window) &&
                  pane.key == makeKey({event.key});
         });
}

bool Reference::mustWait(const Event& event) const {
  return pipeline_.window.gap && stageOf(windowIfApplied(event)) < Stage::Closed;
}

Stage Reference::stageOf(const Event& event) const {
  const Time time = event.happened.time;
  return stageOf(pipeline_.window.gap ? Window{time, time + Duration(1)}
                                      : windowsAround(time, pipeline_.window).front());
}

Stage Reference::stageThen(Window window, Time clock) const {
  return stageAt(window.to, std::prev(reachedByClock_.upper_bound(clock))->second);
}

Stage Reference::stageAt(Time end, Reached reached) {
  if (end <= reached.cutoff) return Stage::PastCutoff;
  if (end <= reached.closed) return Stage::Closed;
  return end <= reached.complete ? Stage::Complete : Stage::Open;
}

}  // namespace tidemark::test
