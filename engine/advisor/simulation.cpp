#include "engine/advisor/simulation.h"

#include <algorithm>

#include "engine/advisor/candidate_corrections.h"
#include "engine/advisor/candidate_ids.h"
#include "engine/advisor/candidate_sessions.h"
#include "engine/advisor/profiler.h"
#include "engine/advisor/state_model.h"
#include "engine/windowing/state_size.h"
#include "engine/windowing/watermark_tracker.h"

namespace tidemark {
namespace {

std::vector<Waits> candidatesOf(const WaitGrid& grid, Waits own) {
  std::vector<Waits> candidates;
  if (!grid.holds(own)) candidates.push_back(own);
  for (const Duration outOfOrderness : grid.outOfOrderness) {
    for (const Duration allowed : grid.allowed) candidates.push_back({outOfOrderness, allowed});
  }
  std::ranges::sort(candidates);
  return candidates;
}

std::vector<Duration> lagsOf(const std::vector<Waits>& candidates) {
  std::vector<Duration> lags;
  for (const Waits& waits : candidates) {
    lags.insert(lags.end(), {waits.outOfOrderness, waits.total()});
  }
  return lags;
}

// Its steps are those of Engine, in the same order: see engine.cpp and engine_timers.cpp.
class Trial {
 public:
  Trial(Digest& digest, const WaitGrid& grid)
      : digest_(digest),
        study_{digest.pipeline(), digest.facts(), grid},
        candidates_(candidatesOf(grid, Waits::of(study_.pipeline))),
        own_(std::ranges::find(candidates_, Waits::of(study_.pipeline)) - candidates_.begin()),
        longestWait_(std::ranges::max(candidates_, {}, &Waits::total).total()),
        grid_(study_.pipeline.window),
        watermark_(Waits().appliedTo(study_.pipeline).watermark, {}),
        stages_(study_.pipeline, candidates_),
        sessions_(stages_, grid_),
        corrections_(study_.pipeline.emit, stages_),
        load_(lagsOf(candidates_)),
        state_(digest, load_),
        profiler_(digest, study_) {}

  void take(const DigestStep& step) {
    advanceTo(step.clock);
    if (step.kind == DigestStep::Kind::Tick) return;
    if (step.kind == DigestStep::Kind::EndOfInput) {
      stages_.endInput();
      state_.endInput();
      return;
    }
    if (step.kind == DigestStep::Kind::Event) decide(step);
    watermark_.note(digest_.partitions()[step.partition], step.eventTime, clock_);
    fireDue();
    if (panesHeld() >= nextSweep_) sweep();
  }

  Study finish() {
    for (std::size_t index = 0; index < candidates_.size(); ++index) {
      if (candidates_[index].total() <= longestWait_) study_.forecasts.push_back(forecastOf(index));
    }
    profiler_.finish();
    return std::move(study_);
  }

 private:
  void advanceTo(Time target) {
    const auto nextDue = [this] {
      return std::min(watermark_.nextChange(clock_), corrections_.nextDue());
    };
    for (Time due = nextDue(); due <= target; due = nextDue()) {
      clock_ = std::max(due, clock_);
      fireDue();
    }
    clock_ = target;
    if (watermark_.risesWithClock()) fireDue();
  }

  void fireDue() {
    const bool withClock = watermark_.risesWithClock();
    if (watermark_.update(clock_)) {
      stages_.follow(*watermark_.watermark());
      load_.follow(stages_.watermark(), clock_, withClock);
    }
    corrections_.fireDue(clock_);
  }

  void decide(const DigestStep& event) {
    const Time end = grid_.fateWindowOf(event.eventTime).to;
    CandidateSet closed = stages_.closed(end);
    if (grid_.hasSessions() && closed.any()) {
      closed &= ~sessions_.openAt(event.key, event.eventTime, closed);
    }
    const CandidateSet expired = closed & stages_.expired(end);
    const CandidateSet fresh = withoutCopies(event, stages_.all() & ~expired);
    const CandidateSet counted = fresh & ~closed;
    const CandidateSet late = counted & stages_.complete(end);
    const CandidateSet pastCutoff = fresh & closed & stages_.pastCutoff(end);
    const CandidateSet tooLate = fresh & closed & ~pastCutoff;

    const Portion one{1, event.amount, std::max(event.amount, Decimal() - event.amount)};
    onTime_.add(counted & ~late, one);
    late_.add(late, one);
    tooLate_.add(tooLate, one);
    pastCutoff_.add(pastCutoff, one);
    expired_.add(expired, one);

    // What the schedule is to apply has its windows closed by the end of input too.
    stages_.noteWindow(grid_.lastEndOf(event.eventTime),
                       study_.pipeline.recomputeEvery ? counted | tooLate : counted);
    if (grid_.hasSessions()) {
      countInSession(event, counted);
    } else if (late.any()) {
      correctWindows(event, late);
    }
    if (counted.any()) state_.add(event);
    if (!fresh[own_] && !expired[own_]) return;
    const Fate whenCounted = late[own_] ? Fate::Late : Fate::OnTime;
    profiler_.add(event, counted[own_] ? whenCounted : Fate::Quarantined);
    if (tooLate[own_] && !stages_.closedByWatermark(end)[own_]) ++study_.tooLateAfterEnd;
  }

  // Those of `among` under which the event's id is not known.
  CandidateSet withoutCopies(const DigestStep& event, const CandidateSet& among) {
    const CopyMark* copy = digest_.copies().markOf(events_++);
    if (copy == nullptr) return among;
    const auto inMemory = [this](Time end, const CandidateSet& holders) {
      const CandidateSet closed = holders & stages_.closed(end);
      if (!grid_.hasSessions() || closed.none()) return holders & ~closed;
      return (holders & ~closed) | sessions_.anyOpenAt(end - Duration(1), closed);
    };
    const CandidateIds::Match match =
        ids_.findOrAdd(*copy, grid_.windowOf(event.eventTime).to, among, inMemory);
    duplicates_.add(match.duplicate, 1);
    conflicts_.add(match.conflict, 1);
    return among & ~(match.duplicate | match.conflict);
  }

  void countInSession(const DigestStep& event, const CandidateSet& counted) {
    const Window own = grid_.sessionOf(event.eventTime);
    sessions_.add(event.key, own, counted);
    const CandidateSet overdue = counted & stages_.complete(own.to);
    if (overdue.none()) return;
    const auto [complete, end] = sessions_.completionAt(event.key, event.eventTime, overdue);
    corrections_.noteChange(event.key, end, complete, clock_);
  }

  void correctWindows(const DigestStep& event, CandidateSet late) {
    const WindowGrid::Cover& cover = grid_.coverOf(event.eventTime);
    for (std::size_t nth = 0; nth < cover.windows && late.any(); ++nth) {
      const Time end = grid_.windowAt(cover, nth).to;
      late &= stages_.complete(end);
      corrections_.noteChange(event.key, end, late, clock_);
    }
  }

  [[nodiscard]] std::int64_t panesHeld() const {
    return sessions_.size() + corrections_.size() + load_.size();
  }

  // Lets go of what has closed under every candidate. If the rest is more than a run may hold, it
  // gives up on the longest waits, though never on the pipeline's own.
  void sweep() {
    const std::int64_t most = study_.pipeline.maxStateBytes / state_size::kPane;
    const Duration ownWait = candidates_[own_].total();
    for (;;) {
      const Time closed = stages_.watermark() - longestWait_;
      sessions_.forgetUpTo(closed);
      corrections_.forgetUpTo(closed);
      load_.forgetUpTo(closed);
      if (panesHeld() <= most || longestWait_ == ownWait) break;
      study_.longestFollowed = longestWait_ = std::max(longestWait_ * 3 / 4, ownWait);
    }
    nextSweep_ = panesHeld() + panesHeld() / 2 + kFewestToSweep;
  }

  Forecast forecastOf(std::size_t index) {
    const Waits waits = candidates_[index];
    Forecast forecast{.waits = waits,
                      .onTime = onTime_.sumOf(index),
                      .late = late_.sumOf(index),
                      .tooLate = tooLate_.sumOf(index),
                      .pastCutoff = pastCutoff_.sumOf(index),
                      .expired = expired_.sumOf(index),
                      .duplicates = duplicates_.sumOf(index),
                      .conflicts = conflicts_.sumOf(index),
                      .corrections = corrections_.countOf(index),
                      .peakStateBytes = load_.peakBytes(waits.total()),
                      .toOnTime = load_.meanDelay(waits.outOfOrderness),
                      .toFinal = load_.meanDelay(waits.total())};
    // The recording may have ended before any window closed.
    if (forecast.toOnTime && !forecast.toFinal)
      forecast.toFinal = *forecast.toOnTime + waits.allowed;
    return forecast;
  }

  static constexpr std::int64_t kFewestToSweep = 64;

  Digest& digest_;
  Study study_;
  const std::vector<Waits> candidates_;
  const std::size_t own_;  // the index of the pipeline's waits
  Duration longestWait_;   // of the candidates that are still followed
  WindowGrid grid_;
  WatermarkTracker watermark_;
  CandidateStages stages_;
  CandidateSessions sessions_;
  CandidateIds ids_;
  CandidateCorrections corrections_;
  OpenLoad load_;
  StateModel state_;
  Profiler profiler_;
  Time clock_ = kDistantPast;
  std::int64_t events_ = 0;
  std::int64_t nextSweep_ = kFewestToSweep;
  CandidateTally<Portion> onTime_;
  CandidateTally<Portion> late_;
  CandidateTally<Portion> tooLate_;
  CandidateTally<Portion> pastCutoff_;
  CandidateTally<Portion> expired_;
  CandidateTally<std::int64_t> duplicates_;
  CandidateTally<std::int64_t> conflicts_;
};

}  // namespace

Study tryWaits(Digest& digest, const WaitGrid& grid, const Progress& progress) {
  constexpr std::int64_t kStepsPerReport = 8192;
  Trial trial(digest, grid);
  const auto steps = static_cast<std::int64_t>(digest.steps().size());
  std::int64_t taken = 0;
  digest.steps().visitAll([&](const DigestStep& step) {
    if (progress && taken % kStepsPerReport == 0) progress("Trying waits", ratioOf(taken, steps));
    ++taken;
    trial.take(step);
  });
  return trial.finish();
}

}  // namespace tidemark
