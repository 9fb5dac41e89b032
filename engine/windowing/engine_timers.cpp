#include <algorithm>

#include "engine/windowing/engine.h"

namespace tidemark {

// Stops at each moment on the way at which something falls due, and nowhere else: a gap of decades
// costs no more than a gap of seconds.
void Engine::advanceTo(Time target) {
  if (!clock_) {
    firstClock_ = clock_ = target;
    planSchedule();
  }
  target = std::max(target, *clock_);
  for (Time due = nextDue(); due <= target; due = nextDue()) {
    setClock(std::max(due, *clock_));
    fireDue();
  }
  setClock(target);
  if (nextRecompute_ <= target) planSchedule();  // it had nothing to do
  if (watermark_.risesWithClock()) fireDue();
}

void Engine::setClock(Time clock) {
  if (meter_.endsBy(clock)) finishSample();
  clock_ = clock;
}

Time Engine::nextDue() const {
  Time due = std::min(watermark_.nextChange(*clock_), windows_.nextTimer());
  if (nextRecompute_ < due && backlog_.total().totals.count > 0 &&
      backlog_.nextEndAfter(frontiers_.cutoff) < kDistantFuture) {
    due = nextRecompute_;
  }
  if (watermark_.risesWithClock()) {
    const LatenessSettings& lateness = pipeline_.lateness;
    const Time wanted = std::min({windows_.nextEndAfter(frontiers_.complete),
                                  windows_.nextEndAfter(kDistantPast) + lateness.allowed,
                                  backlog_.nextEndAfter(frontiers_.cutoff) + lateness.cutoff});
    due = std::min(due, watermark_.clockWhenReaching(wanted));
  }
  return due;
}

void Engine::fireDue() {
  if (watermark_.update(*clock_)) followWatermark();
  if (windows_.nextTimer() <= *clock_) {
    windows_.fireTimers(*clock_, [this](Window window, OpenPane& pane) {
      if (pane.totals == pane.published) return;  // a decision was undone in the meantime
      const bool complete = stageOf(window) == Stage::Complete;
      if (complete) ++pane.corrections;
      publish(window, pane, complete ? RevisionKind::Correction : RevisionKind::Early);
    });
  }
  if (nextRecompute_ <= *clock_) {
    recomputeUpTo(kDistantFuture);
    planSchedule();
  }
}

void Engine::followWatermark() {
  const Time watermark = *watermark_.watermark();
  completeUpTo(watermark);
  closeUpTo(watermark - pipeline_.lateness.allowed);
  const Time cutoff = watermark - pipeline_.lateness.cutoff;
  if (backlog_.nextEndAfter(frontiers_.cutoff) <= cutoff) recomputeUpTo(cutoff);
  frontiers_.cutoff = std::max(frontiers_.cutoff, cutoff);
  if (pipeline_.retention) {
    frontiers_.expired = std::max(frontiers_.expired, watermark - *pipeline_.retention);
  }
}

void Engine::completeUpTo(Time frontier) {
  if (windows_.nextEndAfter(frontiers_.complete) <= frontier) {
    windows_.visitEnding(frontiers_.complete, frontier, [this](Window window, OpenPane& pane) {
      pane.due.reset();
      publish(window, pane, RevisionKind::OnTime);
    });
  }
  frontiers_.complete = std::max(frontiers_.complete, frontier);
}

void Engine::closeUpTo(Time frontier) {
  if (windows_.nextEndAfter(kDistantPast) <= frontier) {
    windows_.visitEnding(kDistantPast, frontier, [this](Window window, OpenPane& pane) {
      publish(window, pane, RevisionKind::Final);
      activityNow().toFinal.add(std::max(*clock_ - window.to, Duration::zero()));
    });
    windows_.dropUpTo(frontier);
    ids_.closeUpTo(frontier);
  }
  frontiers_.closed = std::max(frontiers_.closed, frontier);
}

void Engine::recomputeUpTo(Time frontier) {
  if (!pipeline_.recomputeEvery) return;
  const std::vector<Window> windows = backlog_.takeEnding(frontiers_.cutoff, frontier);
  if (windows.empty()) return;
  for (const PaneDelta& change : ledger_.applyTooLate(windows, *clock_, lastRevision_ + 1)) {
    adjust(change, std::nullopt);
    appliedEntries_ += change.delta.count;
  }
  std::ignore = activityNow();  // so that a sample shows the backlog gone
}

void Engine::planSchedule() {
  const std::optional<Duration> every = pipeline_.recomputeEvery;
  nextRecompute_ = every && clock_ ? alignDown(*clock_, *every) + *every : kDistantFuture;
}

void Engine::endInput() {
  const Time last = windows_.lastEnd();
  frontiers_.ended = std::max(frontiers_.ended, last);
  completeUpTo(last);
  closeUpTo(last);
  recomputeUpTo(kDistantFuture);
}

void Engine::publish(Window window, OpenPane& pane, RevisionKind kind) {
  if (pane.revisions == 0) {
    if (pane.totals == Totals()) return;  // its only event was undone before anyone saw it
    if (kind <= RevisionKind::Final) activityNow().toFirstRevision.add(*clock_ - pane.firstEventAt);
  }
  ledger_.publish({.id = ++lastRevision_,
                   .previous = pane.lastRevision,
                   .pane = {window, pane.key},
                   .number = ++pane.revisions,
                   .kind = kind,
                   .totals = pane.totals,
                   .delta = pane.totals - pane.published,
                   .emittedAt = *clock_,
                   .recordsRead = recordsRead_,
                   .decision = std::exchange(pane.decision, std::nullopt)});
  pane.published = pane.totals;
  pane.lastRevision = lastRevision_;
}

void Engine::finishSample() {
  meter_.finish(watermark_.partitions(), pipeline_.watermark, stateBytes(), backlog_.total());
}

Activity& Engine::activityNow() {
  Activity& activity = meter_.activityAt(clock_);
  if (const std::optional<Time> watermark = watermark_.watermark()) {
    meter_.noteLag(*clock_ - *watermark);
  }
  return activity;
}

}  // namespace tidemark
