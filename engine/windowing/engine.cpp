#include "engine/windowing/engine.h"

#include <fmt/core.h>

#include "engine/base/text.h"
#include "engine/windowing/state_size.h"

namespace tidemark {

Engine::Engine(Pipeline pipeline, Ledger& ledger)
    : Engine(std::move(pipeline), ledger, ledger.loadCheckpoint()) {}

Engine::Engine(Pipeline pipeline, Ledger& ledger, const Checkpoint& saved)
    : pipeline_(std::move(pipeline)),
      ledger_(ledger),
      grid_(pipeline_.window),
      watermark_(pipeline_.watermark, saved.health),
      panes_(pipeline_.window, saved.panes, saved.health.frontiers.closed),
      values_(pipeline_.window, ledger),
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

bool Engine::hasRoomAtLimit(const Record& record) const {
  const Time clock = std::max(*clock_, record.arrival.value_or(kDistantPast));
  const bool isNoted = record.kind != RecordKind::Invalid &&
                       *record.eventTime <= clock + pipeline_.watermark.maxFuture;
  return !isNoted || watermark_.canTrack(record.partition, clock);
}

Fate Engine::decide(const Record& record, const RawRecord& raw) {
  if (record.kind == RecordKind::Invalid) return hold(record, raw, Reason::Invalid);
  if (isFuture(*record.eventTime)) return hold(record, raw, Reason::Future);
  return record.kind == RecordKind::Heartbeat ? Fate::Heartbeat : decideEvent(record, raw);
}

Fate Engine::decideEvent(const Record& record, const RawRecord& raw) {
  const Window window = windowOf(*record.eventTime);
  const Stage stage = stageOfEvent(record.key, *record.eventTime);
  if (stage == Stage::Expired) return hold(record, raw, Reason::Expired);
  if (record.id) {
    if (const auto first = ids_.findOrAdd(*record.id, window, isSealed(window))) {
      const bool same = first->fingerprint == record.id->fingerprint;
      return same ? Fate::Duplicate : hold(record, raw, Reason::Conflict);
    }
  }
  meter_.activityAt(clock_).lateness.add(*clock_ - *record.eventTime);
  if (stage == Stage::PastCutoff) return hold(record, raw, Reason::PastCutoff);
  if (stage == Stage::Closed) {
    backlog_.add(window, {{1, record.amount.value_or(Decimal())}, clock_});
    const Time end = grid_.fateWindowOf(*record.eventTime).to;
    noDeadlineBefore_ = std::min(noDeadlineBefore_, end);
    triedAllAtClosed_.reset();
    if (end <= frontiers_.ended && watermark_.watermark() < end + pipeline_.lateness.allowed) {
      ++tooLateAfterEnd_;
    }
    return hold(record, raw, Reason::TooLate);
  }
  count(record);
  return stage == Stage::Complete ? Fate::Late : Fate::OnTime;
}

Stage Engine::stageOfEvent(std::string_view key, Time eventTime) {
  const Window window = grid_.fateWindowOf(eventTime);
  const Stage stage = stageOf(window);
  const bool inOpenSession =
      stage >= Stage::Closed && grid_.hasSessions() && !panes_.overlapping(key, window).empty();
  return inOpenSession ? Stage::Complete : stage;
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
  const Duration sinceEnd = *clock_ - grid_.fateWindowOf(eventTime).to;
  if (sinceEnd <= Duration::zero()) return "Its window had closed when an earlier input ended.";
  if (grid_.hasSessions()) {
    return fmt::format("It came {} after its event time, which no open session held and which {}.",
                       describeDuration(sinceEnd + Duration(1)), what);
  }
  return fmt::format("Its {} had ended {} earlier, and {}.",
                     grid_.slides() ? "earliest window" : "window", describeDuration(sinceEnd),
                     what);
}

void Engine::count(const Record& event) {
  const OpenPanes::Place place =
      panes_.addEvent(event.key, *event.eventTime, {1, event.amount.value_or(Decimal())}, *clock_);
  const KeyPanes& panes = panes_.at(place.slot);
  if (place.regrouped) countDistinctAgain(place);
  if (place.cutOff) takeUpRest({place.slot, {place.span.end, place.span.end + 1}});
  if (!event.distinct.empty()) {
    const PaneSpan isNewTo =
        values_.note(panes, place.span, {hash128(event.distinct), *event.eventTime});
    if (isNewTo.size() > 0) panes_.add({place.slot, isNewTo}, {.distinct = 1});
  }
  arm(place);
}

void Engine::countDistinctAgain(const OpenPanes::Place& session) {
  if (!pipeline_.hasDistinct()) return;
  const KeyPanes& panes = panes_.at(session.slot);
  const OpenPane& pane = panes.all()[session.span.first];
  panes_.add(session, {.distinct = values_.countIn(panes, pane.window) - pane.settled.distinct});
}

// It may have been a session by itself before, with revisions up to a retraction.
void Engine::takeUpRest(const OpenPanes::Place& cut) {
  countDistinctAgain(cut);
  const KeyPanes& panes = panes_.at(cut.slot);
  const Window window = panes.all()[cut.span.first].window;
  if (const std::optional<Revision> latest = ledger_.latest({window, panes.key()})) {
    panes_.resume(cut, {window, latest->totals, latest->id, latest->number});
  }
  arm(cut);
}

// A revision follows a change by one period, and so gathers all the changes of that period.
void Engine::arm(const OpenPanes::Place& place) {
  panes_.arm(place, [this](const OpenPane& pane) -> std::optional<Time> {
    const EmitSettings& emit = pipeline_.emit;
    if (stageOf(pane.window) == Stage::Open) {
      return emit.earlyEvery ? std::optional(*clock_ + *emit.earlyEvery) : std::nullopt;
    }
    if (pane.corrections >= emit.maxCorrections) return std::nullopt;
    return *clock_ + emit.correctionEvery;
  });
}

bool Engine::isFuture(Time eventTime) const {
  return !clock_ || eventTime > *clock_ + pipeline_.watermark.maxFuture;
}

std::optional<HashedId> Engine::firstCopyOf(const HashedId& id, Window window) {
  return ids_.find(id, window, isSealed(window));
}

void Engine::remember(const HashedId& id, Window window) {
  std::ignore = ids_.findOrAdd(id, window, isSealed(window));
}

std::unique_ptr<Edit> Engine::edit() {
  values_.save();
  Edit::Base base{grid_, frontiers_, panes_, ledger_, pipeline_.hasDistinct()};
  return (grid_.hasSessions() ? editSessions : editFixedWindows)(std::move(base));
}

void Engine::apply(const std::vector<PaneChange>& changes, std::optional<AuditId> decision) {
  const auto write = [&](const PaneChange& change) {
    if (change.open) {
      const OpenPanes::Place place = panes_.placePane(change.pane, *clock_);
      panes_.add(place, change.after - change.before);
      panes_.noteDecision(place, decision);
      values_.forget(change.pane.key);
      arm(place);
      return;
    }
    const Revision latest = ledger_.latest(change.pane).value_or(Revision());
    LastRevision last{change.pane.window, latest.totals, latest.id, latest.number};
    revise(change.pane.key, last, change.after, change.kind, decision);
  };
  // Retractions come first, so that a consumer who adds up never has an event twice.
  for (const bool retractions : {true, false}) {
    for (const PaneChange& change : changes) {
      if ((change.kind == RevisionKind::Retraction) == retractions) write(change);
    }
  }
}

void Engine::entriesDecided(std::int64_t moreApplied) {
  appliedEntries_ += moreApplied;
  backlogChanged();
}

void Engine::usePipeline(Pipeline pipeline) {
  pipeline_ = std::move(pipeline);
  watermark_.useSettings(pipeline_.watermark);
  panes_.forgetAnswers();
  planSchedule();
  if (!clock_) return;
  watermark_.update(*clock_);
  if (watermark_.watermark()) followWatermark();
}

void Engine::save() {
  finishSample();
  ids_.save();
  values_.save();
  panes_.save(ledger_);
  ledger_.saveHealth(health());
}

std::int64_t Engine::stateBytes() const {
  std::int64_t values = panes_.distinctValues();
  if (grid_.slides() && values > 0) values /= pipeline_.window.size / *pipeline_.window.slide;
  return panes_.bytes() + ids_.bytes() + values * state_size::kDistinctValue;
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
             .openWindows = panes_.countEnding(kDistantPast, kDistantFuture),
             .backlog = backlog_.total(),
             .openIds = ids_.openCount()};
  if (clock_) now.waitingWindows = panes_.countEnding(frontiers_.complete, *clock_);
  watermark_.report(now);
  return now;
}

}  // namespace tidemark
