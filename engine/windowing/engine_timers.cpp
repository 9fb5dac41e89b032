#include <algorithm>

#include "engine/base/check.h"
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
    // Runs that had nothing to do are passed over, and not made up for between their times.
    if (nextRecompute_ < *clock_) {
      const Duration every = *pipeline_.schedule();
      nextRecompute_ = alignDown(*clock_ - Duration(1), every) + every;
    }
    fireDue();
  }
  setClock(target);
  if (nextRecompute_ <= target) planSchedule();  // it had nothing to do
  if (watermark_.risesWithClock()) fireDue();
}

void Engine::tick(Time now) {
  advanceTo(now);
  noteLag();  // so that samples show the silence, and the lag that grows in it
}

void Engine::setClock(Time clock) {
  checkInvariant(clock_ <= clock, "the clock never goes back");
  if (meter_.endsBy(clock)) finishSample();
  clock_ = clock;
}

Time Engine::nextDue() const {
  Time due = std::min(watermark_.nextChange(*clock_), windows_.nextTimer());
  if (nextRecompute_ < due && scheduleHasWork()) due = nextRecompute_;
  if (watermark_.risesWithClock()) {
    const LatenessSettings& lateness = pipeline_.lateness;
    const Time wanted = std::min({windows_.nextEndAfter(frontiers_.complete),
                                  windows_.nextEndAfter(kDistantPast) + lateness.allowed,
                                  nextDeadline() + lateness.cutoff});
    // It has risen as far as this clock takes it, so stopping here again would never end.
    due = std::min(due, std::max(watermark_.clockWhenReaching(wanted), *clock_ + Duration(1)));
  }
  return due;
}

void Engine::fireDue() {
  if (watermark_.update(*clock_)) followWatermark();
  if (windows_.nextTimer() <= *clock_) {
    windows_.fireTimers(*clock_,
                        [this](const OpenKey& key, WindowState& state, const Totals& totals) {
                          if (totals == state.last.totals)
                            return;  // a decision was undone in the meantime
                          // A session keeps its timer as it grows, so what was set as one kind may
                          // fire as the other.
                          if (stageOf(state.window) == Stage::Open) {
                            if (pipeline_.emit.earlyEvery)
                              publish(key, state, totals, RevisionKind::Early);
                          } else if (state.corrections < pipeline_.emit.maxCorrections) {
                            ++state.corrections;
                            publish(key, state, totals, RevisionKind::Correction);
                          }
                        });
  }
  if (nextRecompute_ <= *clock_) {
    recomputeBefore(kDistantFuture);
    planSchedule();
  }
}

void Engine::followWatermark() {
  const Time watermark = *watermark_.watermark();
  completeUpTo(watermark);
  // An id is filed under its minute, and its session may end this much later.
  const Duration toEnd =
      grid_.hasSessions() ? std::max(longestSession_, *pipeline_.window.gap) : Duration();
  frontiers_.forgotten =
      std::max(frontiers_.forgotten, watermark - pipeline_.idsRememberedFor() - toEnd);
  // A job may still run with a longer allowance than the store has.
  const Time closed = pipeline_.onFlink() ? closedByJob_ : watermark - pipeline_.lateness.allowed;
  closeUpTo(closed);
  const Time cutoff = std::min(watermark - pipeline_.lateness.cutoff, closed);
  if (nextDeadline() <= cutoff) recomputeBefore(cutoff);
  frontiers_.cutoff = std::max(frontiers_.cutoff, cutoff);
  if (pipeline_.retention) {
    frontiers_.expired =
        std::max(frontiers_.expired, std::min(watermark - *pipeline_.retention, cutoff));
  }
}

void Engine::completeUpTo(Time frontier) {
  if (windows_.nextEndAfter(frontiers_.complete) <= frontier) {
    windows_.visitEnding(frontiers_.complete, frontier,
                         [this](const OpenKey& key, WindowState& state, const Totals& totals) {
                           publish(key, state, totals, RevisionKind::OnTime);
                         });
  }
  frontiers_.complete = std::max(frontiers_.complete, frontier);
}

void Engine::closeUpTo(Time frontier) {
  // First, as that frees more of the store than it takes.
  frontiers_.archived = std::max(frontiers_.closed, frontier);
  ids_.follow(frontiers_);
  if (windows_.nextEndAfter(kDistantPast) <= frontier) {
    windows_.visitEnding(
        kDistantPast, frontier,
        [this](const OpenKey& key, WindowState& state, const Totals& totals) {
          publish(key, state, totals, RevisionKind::Final);
          activityNow().toFinal.add(std::max(*clock_ - state.window.to, Duration::zero()));
          if (!grid_.hasSessions()) return;
          for (const CountedSession& piece : state.countedPieces()) {
            history_.addSession(grid_.timeBucketOfPiece(piece.window), key.text, piece);
          }
        });
    for (const Key& key : windows_.dropUpTo(frontier)) {
      for (DistinctValues& values : values_) values.forget(key);
    }
  }
  frontiers_.closed = std::max(frontiers_.closed, frontier);

  checkInvariant(frontiers_.closed <= frontiers_.complete, "a window is complete before it closes");
}

void Engine::endInput() {
  const Time last = std::max(windows_.lastEnd(), lastEndOfBacklog());
  frontiers_.ended = std::max(frontiers_.ended, last);
  // All of them close, so their last revisions can have that room in the store.
  windows_.dropSaved(state_);
  completeUpTo(last);
  closeUpTo(last);
  recomputeBefore(kDistantFuture);
}

void Engine::publish(const OpenKey& key, WindowState& state, const Totals& totals,
                     RevisionKind kind) {
  if (state.last.number == 0 && state.superseded.empty()) {
    if (totals == Totals()) return;  // its only event was undone before anyone saw it
    activityNow().toFirstRevision.add(*clock_ - state.firstEventAt);
  }
  for (LastRevision& old : state.superseded) {
    // Both halves of a session that was cut have it to retract, and the first to publish does.
    if (grid_.crossesPeriods(old.window) && history_.latest({old.window, key.text}).id != old.id)
      continue;
    revise(key, old, {}, RevisionKind::Retraction, std::nullopt);
  }
  state.superseded.clear();
  state.last.window = state.window;
  revise(key, state.last, totals, kind, std::exchange(state.decision, std::nullopt));
}

void Engine::revise(const OpenKey& key, LastRevision& last, const Totals& totals, RevisionKind kind,
                    std::optional<AuditId> decision) {
  checkInvariant(totals.count >= 0 && totals.distinct <= totals.count,
                 "a result has no more distinct values than events");
  revision_.id = ++lastRevision_;
  revision_.previous = last.id;
  revision_.windowKey.window = last.window;
  revision_.windowKey.key = key.text;
  revision_.number = ++last.number;
  revision_.kind = kind;
  revision_.totals = totals;
  revision_.delta = totals - last.totals;
  revision_.emittedAt = *clock_;
  revision_.recordsRead = recordsRead_;
  revision_.decision = decision;
  output_.publish(revision_, key.number);
  last.totals = totals;
  last.id = lastRevision_;
}

void Engine::finishSample() {
  // Samples know partitions by their places, which mean nothing once those are being reused.
  meter_.finish(
      watermark_.hasForgotten() ? std::span<const PartitionHealth>() : watermark_.partitions(),
      pipeline_.watermark, stateBytes(), backlog_.total());
}

Activity& Engine::activityNow() {
  // A job's watermark comes only at the end of a checkpoint, and until then the lag looks too long.
  if (!pipeline_.onFlink()) noteLag();
  return meter_.activityAt(clock_);
}

void Engine::noteLag() {
  std::ignore = meter_.activityAt(clock_);
  if (const std::optional<Time> watermark = watermark_.watermark())
    meter_.noteLag(*clock_ - *watermark);
}

}  // namespace tidemark
