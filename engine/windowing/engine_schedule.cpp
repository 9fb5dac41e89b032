#include <algorithm>
#include <ranges>

#include "engine/windowing/engine.h"

// With fixed windows, an entry's deadline is the end of the window that it is filed under. With
// sessions it lies anywhere from its event time to where its session is cut, and must be looked up.

namespace tidemark {

void Engine::planSchedule() {
  const std::optional<Duration> every = pipeline_.schedule();
  nextRecompute_ = every && clock_ ? alignDown(*clock_, *every) + *every : kDistantFuture;
}

Time Engine::overdueUpTo() const {
  return grid_.hasSessions() ? grid_.widen({.from = frontiers_.cutoff}).from : frontiers_.cutoff;
}

bool Engine::scheduleHasWork() const {
  if (backlog_.total().totals.count == 0) return false;
  const bool mayDiffer = triedAllAtClosed_ != frontiers_.closed || watermark_.risesWithClock();
  return mayDiffer && backlog_.firstEndingAfter(overdueUpTo());
}

Time Engine::nextDeadline() const {
  if (!pipeline_.schedule() || backlog_.total().totals.count == 0) return kDistantFuture;
  const std::optional<Window> first = backlog_.firstEndingAfter(overdueUpTo());
  if (!first) return kDistantFuture;
  if (!grid_.hasSessions()) return first->to;
  return std::max({first->from, frontiers_.cutoff, noDeadlineBefore_ - Duration(1)}) + Duration(1);
}

void Engine::recomputeBefore(Time cutoff) {
  if (!pipeline_.schedule()) return;
  ScheduledRun run{.firstRevision = lastRevision_ + 1};
  const std::unique_ptr<Edit> edited = edit();
  bool isDue = false;
  Time firstLeft = kDistantFuture;  // of the deadlines after `cutoff`
  Time lastEnd = kDistantPast;      // of the windows whose entries may be due
  for (const Window window : backlog_.endingAfter(overdueUpTo())) {
    if ((grid_.hasSessions() ? window.from + Duration(1) : window.to) > cutoff) {
      firstLeft = window.from;
      break;
    }
    lastEnd = window.to;
  }
  const auto consider = [&](const HeldEvent& event) {
    const Eligibility eligibility = edited->eligibilityOf(event.key, event.time);
    if (eligibility.overdue) return;
    if (eligibility.deadline > cutoff || cutoff == kDistantFuture)
      firstLeft = std::min(firstLeft, eligibility.deadline);
    if (eligibility.waiting) {
      // A session that begins later may overlap it, and end sooner than it would by itself.
      const Time soonestEnd =
          std::min(grid_.sessionOf(frontiers_.closed).to, grid_.periodOf(frontiers_.closed).to);
      firstLeft = std::min(firstLeft, std::max(soonestEnd, event.time + Duration(1)));
      return;
    }
    isDue |= frontiers_.cutoff < eligibility.deadline && eligibility.deadline <= cutoff;
    edited->add(event);
    run.entries.push_back(event.entry);
    run.totals +=
        {1, pipeline_.hasAmounts() ? std::optional(event.amount) : std::nullopt, units_, event.key};
    run.windowEnds.insert(windowOf(event.time).to);
  };
  absl::flat_hash_map<Key, std::vector<HeldEvent>> ofSessions;  // to be added latest first
  history_.visitTooLate(overdueUpTo() + Duration(1), lastEnd, [&](const HeldEvent& event) {
    if (grid_.hasSessions()) return ofSessions[event.key].push_back(event);
    consider(event);
  });
  for (auto& [key, events] : ofSessions) {
    std::ranges::stable_sort(events, std::greater(), &HeldEvent::time);
    std::ranges::for_each(events, consider);
  }
  noDeadlineBefore_ = firstLeft;
  if (cutoff == kDistantFuture) triedAllAtClosed_ = frontiers_.closed;
  if (!isDue) return;

  const std::vector<ResultChange> changes = edited->changes();
  run.clock = *clock_;
  run.revisions = std::ranges::count(changes, false, &ResultChange::open);
  appliedEntries_ += run.totals.count;
  output_.recordRun(std::move(run));
  apply(changes, std::nullopt);
  backlogChanged();
  std::ignore = activityNow();  // so that a sample shows the backlog gone
}

// A too-late event's windows hold an event too, if the schedule is to apply it.
Time Engine::lastEndOfBacklog() {
  const std::vector<Window> windows = backlog_.endingAfter(overdueUpTo());
  Time last = kDistantPast;
  if (!pipeline_.schedule() || windows.empty()) return last;
  history_.visitTooLate(windows.back().to, windows.back().to, [&](const HeldEvent& event) {
    last = std::max(last, grid_.lastEndOf(event.time));
  });
  return last;
}

void Engine::backlogChanged() {
  backlog_ = RecomputeBacklog(history_.backlog());
  noDeadlineBefore_ = kDistantPast;
  triedAllAtClosed_.reset();
}

}  // namespace tidemark
