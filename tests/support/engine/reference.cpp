#include "tests/support/engine/reference.h"

#include <algorithm>

namespace tidemark::test {

void Reference::receive(const Event& event, Time arrival) {
  if (!clock_) clock_ = arrival;
  while (*clock_ < arrival) {
    *clock_ += step_;
    updateWatermark();
    const std::optional<Duration> every = pipeline_.recomputeEvery;
    if (every && alignDown(*clock_, *every) == clock_) recompute(0);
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
  measureSessions();
  if (event.kind == Event::Kind::Garbage) return hold(event, Reason::Invalid);
  if (event.kind == Event::Kind::View) return Fate::Filtered;
  if (isFuture(event)) return hold(event, Reason::Future);
  if (event.kind == Event::Kind::Heartbeat) return Fate::Heartbeat;
  if (isExpired(event)) return hold(event, Reason::Expired);
  if (const std::optional<Event> first = claimId(event)) {
    const bool same = first->key == event.key && first->amount == event.amount;
    return same ? Fate::Duplicate : hold(event, Reason::Conflict);
  }
  const Stage stage = stageOf(event);
  if (stage >= Stage::Closed && !isInOpenSession(event)) {
    return hold(event, stage == Stage::Closed ? Reason::TooLate : Reason::PastCutoff);
  }
  countedOnArrival_.push_back(event);
  countAgain();
  return stage == Stage::Open ? Fate::OnTime : Fate::Late;
}

std::optional<Event> Reference::claimId(const Event& event) {
  const auto filedUnder = [this](const Event& copy) {
    constexpr Duration kMinute = std::chrono::minutes(1);
    return pipeline_.window.gap ? alignDown(copy.happened.time, kMinute) + kMinute
                                : windowsAround(copy.happened.time, pipeline_.window).front().to;
  };
  std::optional<Event> known;
  for (auto [first, end] = firstCopies_.equal_range(event.id); first != end; ++first) {
    if (filedUnder(first->second) == filedUnder(event)) return first->second;
    if (filedUnder(first->second) > forgotten_) known = first->second;
  }
  if (!known) firstCopies_.emplace(event.id, event);
  return known;
}

// Between two steps: what a decision makes on its way to the end does not count.
void Reference::measureSessions() {
  if (!pipeline_.window.gap) return;
  longestSession_ = std::max(longestSession_, *pipeline_.window.gap);
  for (const auto& [session, totals] : values_)
    longestSession_ = std::max(longestSession_, session.window.to - session.window.from);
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
  followWatermark();
}

void Reference::followWatermark() {
  const Time time = *watermark_;
  measureSessions();
  forgotten_ =
      std::max(forgotten_,
               time - pipeline_.rememberIds.value_or(pipeline_.lateness.cutoff) - longestSession_);
  moveWindows({time, time - pipeline_.lateness.allowed, time - pipeline_.lateness.cutoff,
               pipeline_.retention ? time - *pipeline_.retention : kDistantPast});
}

void Reference::change(Pipeline pipeline) {
  pipeline_ = std::move(pipeline);
  updateWatermark();
  if (watermark_) followWatermark();
}

void Reference::moveWindows(Reached wanted) {
  for (const auto& [windowKey, totals] : values_) {
    const auto pass = [&](Time from, Time to, RevisionKind kind) {
      if (windowKey.window.to <= from || windowKey.window.to > to) return;
      milestones_.push_back(
          {.windowKey = windowKey, .kind = kind, .totals = totals, .emittedAt = *clock_});
    };
    pass(reached_.complete, wanted.complete, RevisionKind::OnTime);
    pass(reached_.closed, wanted.closed, RevisionKind::Final);
  }
  reached_.complete = std::max(reached_.complete, wanted.complete);
  reached_.closed = std::max(reached_.closed, wanted.closed);
  if (pipeline_.recomputeEvery) rescueFrom(wanted.cutoff);
  reached_.cutoff = std::max(reached_.cutoff, wanted.cutoff);
  reached_.expired = std::max(reached_.expired, wanted.expired);
  reachedByClock_[*clock_] = reached_;
}

// With sessions, an entry that is about to pass the cutoff takes along the others up to its minute.
void Reference::rescueFrom(Time cutoff) {
  const auto endangered = [&](const Held& held) {
    return canRecompute(held) && isPastCutoff(held.event, cutoff);
  };
  if (!pipeline_.window.gap) {
    for (Held& held : entries_) {
      if (endangered(held)) setStatus(held, EntryStatus::Applied, 0);
    }
  } else if (std::ranges::any_of(entries_, endangered)) {
    constexpr Duration kMinute = std::chrono::minutes(1);
    applyTooLate(alignDown(cutoff - Duration(1), kMinute) + kMinute, 0);
  }
}

void Reference::endInput() {
  if (!clock_) return;
  Time last = kDistantPast;
  // A fixed window that an undo has emptied is finished too. A session that was cut short is not.
  for (const auto& [windowKey, history] : changes_) {
    if (!pipeline_.window.gap || values_.contains(windowKey))
      last = std::max(last, windowKey.window.to);
  }
  // The windows of what the schedule is about to apply hold events too.
  for (const Held* held : pendingLatestFirst()) {
    if (!pipeline_.recomputeEvery || held->reason != Reason::TooLate) continue;
    if (!pipeline_.window.gap && isProposed(*held)) continue;
    last = std::max(last, windowsAround(held->event.happened.time, pipeline_.window).back().to);
  }
  moveWindows({.complete = last, .closed = last});
  if (pipeline_.recomputeEvery) recompute(0);
}

// The order matters for sessions: an event escapes the cutoff by joining a later one's.
std::vector<Reference::Held*> Reference::pendingLatestFirst() {
  std::vector<Held*> pending;
  for (Held& held : entries_) {
    if (held.status == EntryStatus::Pending) pending.push_back(&held);
  }
  std::ranges::stable_sort(pending, std::greater(),
                           [](const Held* held) { return held->event.happened.time; });
  return pending;
}

bool Reference::canRecompute(const Held& entry) const {
  return entry.status == EntryStatus::Pending && entry.reason == Reason::TooLate &&
         !isPastCutoff(entry.event, reached_.cutoff) && !mustWait(entry.event);
}

void Reference::applyTooLate(Time before, AuditId decision) {
  measureSessions();
  for (Held* held : pendingLatestFirst()) {
    if (held->event.happened.time < before && canRecompute(*held)) {
      setStatus(*held, EntryStatus::Applied, decision);
    }
  }
}

void Reference::approveAll(AuditId decision) {
  measureSessions();
  for (Held* held : pendingLatestFirst()) {
    if (canRecompute(*held)) setStatus(*held, EntryStatus::Applied, decision);
    if (held->reason == Reason::Future && !isFuture(held->event)) admit(*held, decision);
  }
}

void Reference::approveProposals(AuditId decision) {
  measureSessions();
  std::vector<Held*> proposed = pendingLatestFirst();
  std::erase_if(proposed, [&](const Held* held) { return !isProposed(*held); });
  for (Held* held : proposed) setStatus(*held, EntryStatus::Applied, decision);
}

void Reference::reject(std::size_t entry, AuditId decision) {
  setStatus(entries_[entry], EntryStatus::Rejected, decision);
}

void Reference::amend(std::size_t entry, const Event& corrected, AuditId decision) {
  measureSessions();
  Held& held = entries_[entry];
  held.event = corrected;
  held.ownsId = false;
  admit(held, decision);
}

void Reference::admit(Held& entry, AuditId decision) {
  if (isExpired(entry.event)) {
    entry.reason = Reason::Expired;
    return;
  }
  const std::optional<Event> first = claimId(entry.event);
  entry.ownsId = entry.ownsId || !first;
  if (!entry.ownsId) {
    const bool same = first->key == entry.event.key && first->amount == entry.event.amount;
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

void Reference::exclude(const std::string& id, AuditId decision) {
  measureSessions();
  const auto named = [&](const Event& event) { return event.id == id; };
  std::ranges::copy_if(countedOnArrival_, std::back_inserter(excluded_[decision]), named);
  std::erase_if(countedOnArrival_, named);
  for (Held& held : entries_) {
    if (held.status == EntryStatus::Applied && named(held.event))
      setStatus(held, EntryStatus::Rejected, decision);
  }
  countAgain();
}

void Reference::restore(AuditId exclusion, AuditId decision) {
  std::ranges::copy(excluded_.extract(exclusion).mapped(), std::back_inserter(countedOnArrival_));
  for (Held& held : entries_) {
    if (held.decision == exclusion) setStatus(held, EntryStatus::Applied, decision);
  }
  countAgain();
}

void Reference::undo(AuditId undone, AuditId decision) {
  measureSessions();
  if (excluded_.contains(undone)) return restore(undone, decision);
  for (Held& held : entries_) {
    if (held.decision != undone) continue;
    const bool applied = held.status == EntryStatus::Applied;
    setStatus(held, applied ? EntryStatus::Rejected : EntryStatus::Pending, decision);
    if (!applied && !reasonStillHolds(held)) held.reason = Reason::Future;
  }
}

bool Reference::reasonStillHolds(const Held& entry) const {
  const Stage stage = isInOpenSession(entry.event) ? Stage::Open : stageOf(entry.event);
  switch (entry.reason) {
    case Reason::Conflict: return !entry.ownsId;
    case Reason::TooLate: return entry.ownsId && stage >= Stage::Closed;
    case Reason::PastCutoff: return entry.ownsId && stage >= Stage::PastCutoff;
    default: return true;
  }
}

void Reference::setStatus(Held& entry, EntryStatus status, AuditId decision) {
  entry.status = status;
  entry.decision = status == EntryStatus::Pending ? 0 : decision;
  countAgain();
}

void Reference::countAgain() {
  Values now = batchOf(counted(), pipeline_);
  for (const auto& [windowKey, totals] : values_) {
    if (!now.contains(windowKey))
      changes_[windowKey].push_back({*clock_, {}, stageOf(windowKey.window)});
  }
  for (const auto& [windowKey, totals] : now) {
    if (values_[windowKey] != totals)
      changes_[windowKey].push_back({*clock_, totals, stageOf(windowKey.window)});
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

bool Reference::isProposed(const Held& entry) const {
  return entry.status == EntryStatus::Pending &&
         (entry.reason == Reason::TooLate || entry.reason == Reason::PastCutoff) &&
         isPastCutoff(entry.event, reached_.cutoff) && !mustWait(entry.event);
}

// The earliest of its windows, or the session that would result.
Window Reference::windowIfApplied(const Event& event) const {
  if (pipeline_.window.gap) return sessionAmong(counted(), event);
  return windowsAround(event.happened.time, pipeline_.window).front();
}

Window Reference::sessionAmong(std::vector<Event> others, const Event& event) const {
  others.push_back(event);
  for (const auto& [windowKey, totals] : batchOf(std::move(others), pipeline_)) {
    if (windowKey.window.contains(event.happened.time) && windowKey.key == makeKey({event.key}))
      return windowKey.window;
  }
  throw std::logic_error("An event is in no session.");
}

bool Reference::isPastCutoff(const Event& event, Time cutoff) const {
  const Window window = windowIfApplied(event);
  if (window.to <= cutoff) return true;
  return pipeline_.window.gap && std::ranges::any_of(values_, [&](const auto& session) {
           const WindowKey& windowKey = session.first;
           return windowKey.window.to <= cutoff && windowKey.window.overlaps(window) &&
                  windowKey.key == makeKey({event.key});
         });
}

bool Reference::isExpired(const Event& event) const {
  return stageOf(event) == Stage::Expired && !isInOpenSession(event);
}

bool Reference::isInOpenSession(const Event& event) const {
  return pipeline_.window.gap && std::ranges::any_of(values_, [&](const auto& session) {
           const WindowKey& windowKey = session.first;
           return windowKey.window.contains(event.happened.time) &&
                  windowKey.key == makeKey({event.key}) &&
                  stageOf(windowKey.window) < Stage::Closed;
         });
}

bool Reference::mustWait(const Event& event) const {
  if (!pipeline_.window.gap) return false;
  // An undo can take the other entries away, so they do not count.
  const Window session = sessionAmong(countedOnArrival_, event);
  return stageOf(session) < Stage::Closed || std::ranges::any_of(
                                                 values_,
                                                 [&](const auto& other) {
                                                   const WindowKey& windowKey = other.first;
                                                   return windowKey.window.overlaps(session) &&
                                                          windowKey.key == makeKey({event.key}) &&
                                                          stageOf(windowKey.window) < Stage::Closed;
                                                 });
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
  if (end <= reached.expired) return Stage::Expired;
  if (end <= reached.cutoff) return Stage::PastCutoff;
  if (end <= reached.closed) return Stage::Closed;
  return end <= reached.complete ? Stage::Complete : Stage::Open;
}

}  // namespace tidemark::test
