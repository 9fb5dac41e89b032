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

std::vector<LatenessChoice> candidatesOf(const WaitGrid& grid, LatenessChoice own) {
  std::vector<LatenessChoice> candidates;
  if (!grid.holds(own)) candidates.push_back(own);
  for (const Duration outOfOrderness : grid.outOfOrderness) {
    for (const Duration allowed : grid.allowed) candidates.push_back({outOfOrderness, allowed});
  }
  std::ranges::sort(candidates);
  return candidates;
}

std::vector<Duration> lagsOf(const std::vector<LatenessChoice>& candidates) {
  std::vector<Duration> lags;
  for (const LatenessChoice& choice : candidates) {
    lags.insert(lags.end(), {choice.outOfOrderness, choice.total()});
  }
  return lags;
}

// Its steps are those of Engine, in the same order: see engine.cpp and engine_timers.cpp.
class Simulation {
 public:
  Simulation(EventSummary& summary, const WaitGrid& grid)
      : summary_(summary),
        analysis_{summary.pipeline(), summary.facts(), grid},
        candidates_(candidatesOf(grid, LatenessChoice::of(analysis_.pipeline))),
        own_(std::ranges::find(candidates_, LatenessChoice::of(analysis_.pipeline)) -
             candidates_.begin()),
        longestWait_(std::ranges::max(candidates_, {}, &LatenessChoice::total).total()),
        grid_(analysis_.pipeline.window),
        watermark_(LatenessChoice().appliedTo(analysis_.pipeline).watermark, {}),
        stages_(analysis_.pipeline, candidates_),
        sessions_(stages_, grid_),
        corrections_(analysis_.pipeline.emit, stages_),
        load_(lagsOf(candidates_)),
        lagOfIds_(analysis_.pipeline.watermark.outOfOrderness +
                  analysis_.pipeline.idsRememberedFor()),
        rememberedIds_({lagOfIds_}),
        state_(summary, load_, rememberedIds_),
        profiler_(summary, analysis_) {}

  void take(const SummaryStep& step) {
    advanceTo(step.clock);
    if (step.kind == SummaryStep::Kind::Tick) return;
    if (step.kind == SummaryStep::Kind::EndOfInput) {
      stages_.endInput();
      state_.endInput();
      return;
    }
    if (step.kind == SummaryStep::Kind::Event) decide(step);
    watermark_.note(summary_.partitions()[step.partition], step.eventTime, clock_);
    fireDue();
    if (statesHeld() >= nextSweep_) sweep();
  }

  LatenessAnalysis finish() {
    for (std::size_t index = 0; index < candidates_.size(); ++index) {
      if (candidates_[index].total() <= longestWait_)
        analysis_.forecasts.push_back(forecastOf(index));
    }
    profiler_.finish();
    return std::move(analysis_);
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
      rememberedIds_.follow(stages_.watermark(), clock_, withClock);
    }
    corrections_.fireDue(clock_);
  }

  void decide(const SummaryStep& event) {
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
                       analysis_.pipeline.recomputeEvery ? counted | tooLate : counted);
    if (grid_.hasSessions()) {
      countInSession(event, counted);
    } else if (late.any()) {
      correctWindows(event, late);
    }
    if (counted.any()) state_.add(event);
    if (fresh.any()) state_.addId(event);
    load_.holdBesides(rememberedIds_.peakBytes(lagOfIds_));
    if (!fresh[own_] && !expired[own_]) return;
    const Fate whenCounted = late[own_] ? Fate::Late : Fate::OnTime;
    profiler_.add(event, counted[own_] ? whenCounted : Fate::Quarantined);
    if (tooLate[own_] && !stages_.closedByWatermark(end)[own_]) ++analysis_.tooLateAfterEnd;
  }

  // Those of `among` under which the event's id is not known.
  CandidateSet withoutCopies(const SummaryStep& event, const CandidateSet& among) {
    const CopyMark* copy = summary_.copies().markOf(events_++);
    if (copy == nullptr) return among;
    const auto remembering = [this](Time end, const CandidateSet& holders) {
      return holders & ~stages_.forgotten(end + state_.longestSession());
    };
    const CandidateIds::Match match =
        ids_.findOrAdd(*copy, grid_.windowOf(event.eventTime).to, among, remembering);
    duplicates_.add(match.duplicate, 1);
    conflicts_.add(match.conflict, 1);
    return among & ~(match.duplicate | match.conflict);
  }

  void countInSession(const SummaryStep& event, const CandidateSet& counted) {
    const Window own = grid_.sessionOf(event.eventTime);
    sessions_.add(event.key, own, counted);
    const CandidateSet overdue = counted & stages_.complete(own.to);
    if (overdue.none()) return;
    const auto [complete, end] = sessions_.completionAt(event.key, event.eventTime, overdue);
    corrections_.noteChange(event.key, end, complete, clock_);
  }

  void correctWindows(const SummaryStep& event, CandidateSet late) {
    const WindowGrid::Cover& cover = grid_.coverOf(event.eventTime);
    for (std::size_t nth = 0; nth < cover.windows && late.any(); ++nth) {
      const Time end = grid_.windowAt(cover, nth).to;
      late &= stages_.complete(end);
      corrections_.noteChange(event.key, end, late, clock_);
    }
  }

  [[nodiscard]] std::int64_t statesHeld() const {
    return sessions_.size() + corrections_.size() + load_.size();
  }

  // Lets go of what has closed under every candidate. If the rest is more than a run may hold, it
  // gives up on the longest lateness settings, though never on the pipeline's own.
  void sweep() {
    const std::int64_t most = analysis_.pipeline.maxStateBytes / state_size::kWindowKey;
    const Duration ownWait = candidates_[own_].total();
    rememberedIds_.forgetUpTo(stages_.watermark() - lagOfIds_);
    for (;;) {
      const Time closed = stages_.watermark() - longestWait_;
      sessions_.forgetUpTo(closed);
      corrections_.forgetUpTo(closed);
      load_.forgetUpTo(closed);
      if (statesHeld() <= most || longestWait_ == ownWait) break;
      analysis_.longestFollowed = longestWait_ = std::max(longestWait_ * 3 / 4, ownWait);
    }
    nextSweep_ = statesHeld() + statesHeld() / 2 + kFewestToSweep;
  }

  Forecast forecastOf(std::size_t index) {
    const LatenessChoice choice = candidates_[index];
    Forecast forecast{.choice = choice,
                      .onTime = onTime_.sumOf(index),
                      .late = late_.sumOf(index),
                      .tooLate = tooLate_.sumOf(index),
                      .pastCutoff = pastCutoff_.sumOf(index),
                      .expired = expired_.sumOf(index),
                      .duplicates = duplicates_.sumOf(index),
                      .conflicts = conflicts_.sumOf(index),
                      .corrections = corrections_.countOf(index),
                      .peakStateBytes = load_.peakBytes(choice.total()),
                      .toOnTime = load_.meanDelay(choice.outOfOrderness),
                      .toFinal = load_.meanDelay(choice.total())};
    // The recording may have ended before any window closed.
    if (forecast.toOnTime && !forecast.toFinal)
      forecast.toFinal = *forecast.toOnTime + choice.allowed;
    return forecast;
  }

  static constexpr std::int64_t kFewestToSweep = 64;

  EventSummary& summary_;
  LatenessAnalysis analysis_;
  const std::vector<LatenessChoice> candidates_;
  const std::size_t own_;  // the index of the pipeline's lateness settings
  Duration longestWait_;   // of the candidates that are still followed
  WindowGrid grid_;
  WatermarkTracker watermark_;
  CandidateStages stages_;
  CandidateSessions sessions_;
  CandidateIds ids_;
  CandidateCorrections corrections_;
  OpenLoad load_;
  Duration lagOfIds_;
  OpenLoad
      rememberedIds_;  // under the pipeline's own settings, from which the others' differ little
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

LatenessAnalysis simulate(EventSummary& summary, const WaitGrid& grid, const Progress& progress) {
  constexpr std::int64_t kStepsPerReport = 8192;
  Simulation simulation(summary, grid);
  const auto steps = static_cast<std::int64_t>(summary.steps().size());
  std::int64_t taken = 0;
  summary.steps().visitAll([&](const SummaryStep& step) {
    if (progress && taken % kStepsPerReport == 0) progress("Trying waits", ratioOf(taken, steps));
    ++taken;
    simulation.take(step);
  });
  return simulation.finish();
}

}  // namespace tidemark
