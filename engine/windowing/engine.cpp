#include "engine/windowing/engine.h"

#include <fmt/core.h>

#include "engine/model/text.h"

namespace tidemark {

Engine::Engine(Pipeline pipeline, Ledger& ledger)
    : Engine(std::move(pipeline), ledger, ledger.loadCheckpoint()) {}

Engine::Engine(Pipeline pipeline, Ledger& ledger, const Checkpoint& saved)
    : pipeline_(std::move(pipeline)),
      ledger_(ledger),
      grid_(pipeline_.window),
      watermark_(pipeline_.watermark, saved.health),
      windows_(saved.panes, saved.health.frontiers.closed),
      ids_(ledger, saved.health.openIds),
      backlog_(ledger.backlog()),
      meter_(ledger, saved.health),
      frontiers_(saved.health.frontiers),
      firstClock_(saved.health.firstClock),
      clock_(saved.health.clock),
      recordsRead_(saved.health.activity.fates.read()),
      lastRevision_(saved.health.revisions),
      appliedEntries_(saved.health.appliedEntries),
      tooLateAfterEnd_(saved.health.tooLateAfterEnd) {
  planSchedule();
}

Fate Engine::process(const Record& record, const RawRecord& raw) {
  if (record.arrival) advanceTo(*record.arrival);
  ++recordsRead_;
  const Fate fate = decide(record, raw);
  if (record.kind != RecordKind::Invalid && !isFuture(*record.eventTime)) {
    watermark_.note(record.partition, *record.eventTime, *clock_);
    fireDue();
  }
  activityNow().fates.add(fate);
  return fate;
}

Fate Engine::decide(const Record& record, const RawRecord& raw) {
  if (record.kind == RecordKind::Invalid) return hold(record, raw, Reason::Invalid);
  if (isFuture(*record.eventTime)) return hold(record, raw, Reason::Future);
  return record.kind == RecordKind::Heartbeat ? Fate::Heartbeat : decideEvent(record, raw);
}

Fate Engine::decideEvent(const Record& record, const RawRecord& raw) {
  const Window window = windowOf(*record.eventTime);
  const Stage stage = stageOf(window);
  if (stage == Stage::Expired) return hold(record, raw, Reason::Expired);
  if (record.id) {
    if (const auto first = ids_.findOrAdd(*record.id, window, stage >= Stage::Closed)) {
      const bool same = first->fingerprint == record.id->fingerprint;
      return same ? Fate::Duplicate : hold(record, raw, Reason::Conflict);
    }
  }
  meter_.activityAt(clock_).lateness.add(*clock_ - *record.eventTime);
  const Totals totals{1, record.amount.value_or(Decimal())};
  if (stage == Stage::PastCutoff) return hold(record, raw, Reason::PastCutoff);
  if (stage == Stage::Closed) {
    backlog_.add(window, {totals, clock_});
    if (window.to <= frontiers_.ended &&
        watermark_.watermark() < window.to + pipeline_.lateness.allowed) {
      ++tooLateAfterEnd_;
    }
    return hold(record, raw, Reason::TooLate);
  }
  count(window, record.key, totals);
  return stage == Stage::Complete ? Fate::Late : Fate::OnTime;
}

Fate Engine::hold(const Record& record, const RawRecord& raw, Reason reason) {
  Hold held{.record = recordsRead_, .reason = reason, .clock = clock_};
  if (record.eventTime) held.window = windowOf(*record.eventTime);
  if (reason != Reason::Invalid) held.detail = explain(reason, *record.eventTime);
  ledger_.quarantine(record, raw, held);
  return Fate::Quarantined;
}

std::string Engine::explain(Reason reason, Time eventTime) {
  if (!clock_) return "It came before any record with a plausible time had set the clock.";
  if (reason == Reason::Future) {
    return fmt::format("Its event time was {} ahead of the clock; the limit is {}.",
                       describeDuration(eventTime - *clock_),
                       describeDuration(pipeline_.watermark.maxFuture));
  }
  if (reason == Reason::Conflict) return "Its id was seen before, with another key or amount.";
  std::string_view what = "had closed";
  if (reason == Reason::PastCutoff) what = "was past the cutoff";
  if (reason == Reason::Expired) what = "had expired";
  const Duration sinceEnd = *clock_ - windowOf(eventTime).to;
  if (sinceEnd <= Duration::zero()) return "Its window had closed when an earlier input ended.";
  return fmt::format("Its window had ended {} earlier, and {}.", describeDuration(sinceEnd), what);
}

// A revision follows a change by one period, and so gathers all the changes of that period.
OpenPane& Engine::count(Window window, std::string_view key, Totals delta) {
  OpenPane& pane = windows_.touch(window, key, *clock_);
  pane.totals += delta;
  if (pane.due) return pane;
  const EmitSettings& emit = pipeline_.emit;
  if (stageOf(window) == Stage::Open) {
    if (emit.earlyEvery) windows_.setTimer(window, pane, *clock_ + *emit.earlyEvery);
  } else if (pane.corrections < emit.maxCorrections) {
    windows_.setTimer(window, pane, *clock_ + emit.correctionEvery);
  }
  return pane;
}

bool Engine::isFuture(Time eventTime) const {
  return !clock_ || eventTime > *clock_ + pipeline_.watermark.maxFuture;
}

std::optional<HashedId> Engine::firstCopyOf(const HashedId& id, Window window) {
  return ids_.find(id, window, stageOf(window) >= Stage::Closed);
}

void Engine::remember(const HashedId& id, Window window) {
  std::ignore = ids_.findOrAdd(id, window, stageOf(window) >= Stage::Closed);
}

Totals Engine::totalsOf(const Pane& pane) {
  if (stageOf(pane.window) < Stage::Closed) return windows_.totalsOf(pane);
  return ledger_.latest(pane).value_or(Revision()).totals;
}

void Engine::adjust(const PaneDelta& change, std::optional<AuditId> decision) {
  const Stage stage = stageOf(change.pane.window);
  if (stage < Stage::Closed) {
    count(change.pane.window, change.pane.key, change.delta).decision = decision;
    return;
  }
  const Revision last = ledger_.latest(change.pane).value_or(Revision());
  OpenPane reopened{.key = change.pane.key,
                    .totals = last.totals + change.delta,
                    .published = last.totals,
                    .lastRevision = last.id,
                    .revisions = last.number,
                    .decision = decision};
  publish(change.pane.window, reopened,
          stage == Stage::Closed ? RevisionKind::Recompute : RevisionKind::Approved);
}

void Engine::entriesDecided(std::int64_t moreApplied) {
  appliedEntries_ += moreApplied;
  backlog_ = RecomputeBacklog(ledger_.backlog());
}

void Engine::usePipeline(Pipeline pipeline) {
  pipeline_ = std::move(pipeline);
  watermark_.useSettings(pipeline_.watermark);
  planSchedule();
  if (!clock_) return;
  watermark_.update(*clock_);
  if (watermark_.watermark()) followWatermark();
}

void Engine::save() {
  finishSample();
  ids_.save();
  windows_.save(ledger_);
  ledger_.saveHealth(health());
}

Health Engine::health() const {
  Health now{.activity = meter_.totals(),
             .appliedEntries = appliedEntries_,
             .tooLateAfterEnd = tooLateAfterEnd_,
             .firstClock = firstClock_,
             .clock = clock_,
             .frontiers = frontiers_,
             .revisions = lastRevision_,
             .stateBytes = stateBytes(),
             .openWindows = windows_.countEnding(kDistantPast, kDistantFuture),
             .backlog = backlog_.total(),
             .openIds = ids_.openCount()};
  if (clock_) now.waitingWindows = windows_.countEnding(frontiers_.complete, *clock_);
  watermark_.report(now);
  return now;
}

}  // namespace tidemark
