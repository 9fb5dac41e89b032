#include "engine/windowing/engine.h"

#include "engine/base/check.h"
#include "engine/windowing/fate_rules.h"
#include "engine/windowing/state_size.h"

namespace tidemark {

Engine::Engine(Pipeline pipeline, EngineOutput& output, StateBackend& state, History& history)
    : Engine(std::move(pipeline), output, state, history, state.loadCheckpoint()) {}

Engine::Engine(Pipeline pipeline, EngineOutput& output, StateBackend& state, History& history,
               const Checkpoint& saved)
    : pipeline_(std::move(pipeline)),
      output_(output),
      state_(state),
      history_(history),
      grid_(pipeline_.window),
      watermark_(pipeline_.watermark, saved.health, pipeline_.onFlink()),
      windows_(pipeline_.window, saved.states, saved.health.frontiers.closed),

      ids_(state, saved.health),
      backlog_(history.backlog()),
      meter_(output, saved.health),
      units_(pipeline_),
      currencies_(saved.health.currencies),
      frontiers_(saved.health.frontiers),
      firstClock_(saved.health.firstClock),
      clock_(saved.health.clock),
      recordsRead_(saved.health.activity.fates.read()),
      lastRevision_(saved.health.revisions),
      appliedEntries_(saved.health.appliedEntries),
      tooLateAfterEnd_(saved.health.tooLateAfterEnd),
      longestSession_(saved.health.longestSession) {
  for (const DistinctId id : distinctIdsOf(pipeline_))
    values_.emplace_back(pipeline_.window, history, id);
  for (const JobShare& share : saved.jobShares) jobShares_[share.windowKey] = share.totals;
  planSchedule();
}

Fate Engine::process(const Record& record, const RawRecord& raw) {
  if (record.arrival) advanceTo(*record.arrival);
  ++recordsRead_;
  bool isInvalid = false;
  const Fate fate =
      record.showsCurrency() ? decideByCurrency(record, raw, isInvalid) : decide(record, raw);
  if (record.hasUsableTime() && !isInvalid && !isFuture(*record.eventTime)) {
    watermark_.note(record.partition, *record.eventTime, *clock_);
    fireDue();
  }
  activityNow().fates.add(fate);
  return fate;
}

void Engine::prefetch(std::span<const Record> coming) const {
  constexpr std::size_t kStep = 4;
  if (coming.size() <= 5 * kStep) return;
  prefetchBytes(&coming[5 * kStep], sizeof(Record));
  __builtin_prefetch(coming[4 * kStep].key.data());
  __builtin_prefetch(coming[4 * kStep].measures.data());
  if (const std::optional<HashedId>& id = coming[3 * kStep].id) ids_.prefetch(*id);
  if (windows_.outgrowsCache())
    windows_.prefetch(coming[3 * kStep].key, coming[2 * kStep].key, coming[kStep].key);
  for (const DistinctValues& values : values_) {
    if (const auto value = coming[kStep].distinctValue(values.id()))
      values.prefetch(coming[kStep].key, *value);
  }
}

bool Engine::hasRoomAtLimit(const Record& record) const {
  const Time clock = std::max(*clock_, record.arrival.value_or(kDistantPast));
  const bool isNoted =
      record.hasUsableTime() && *record.eventTime <= clock + pipeline_.watermark.maxFuture;
  return !isNoted || watermark_.canTrack(record.partition, clock);
}

Fate Engine::decide(const Record& record, const RawRecord& raw) {
  if (record.kind == RecordKind::Invalid) return hold(record, raw, Reason::Invalid);
  if (record.kind == RecordKind::Filtered) return Fate::Filtered;
  const Time time = *record.eventTime;
  if (record.kind == RecordKind::Heartbeat)
    return isFuture(time) ? hold(record, raw, Reason::Future) : Fate::Heartbeat;

  const Verdict verdict = judgeEvent(
      isFuture(time), [&] { return stageOfEvent(record.key, time); },
      [&] {
        if (!record.id) return IdStatus::New;
        return idStatusOf(*record.id, ids_.findOrAdd(*record.id, windowOf(time).to));
      });
  if (verdict.ownsId) meter_.activityAt(clock_).lateness.add(*clock_ - time);
  if (verdict.fate <= Fate::Late) count(record);
  if (verdict.fate != Fate::Quarantined) return verdict.fate;
  if (verdict.reason == Reason::TooLate) noteTooLate(record, windowOf(time));
  return hold(record, raw, verdict.reason);
}

// Only here is the order of the records known, and so which currency came first.
Fate Engine::decideByCurrency(const Record& record, const RawRecord& raw, bool& isInvalid) {
  const std::string unit = units_.of(record.key);
  const std::string_view written = spellingOf(record.writtenCurrency);
  const std::string objection = currencies_.objection(unit, record.currency, written);
  if (objection.empty()) {
    if (record.kind == RecordKind::Event) currencies_.keep(unit, record.currency, written);
    return decide(record, raw);
  }
  isInvalid = true;
  Record invalid = record;
  invalid.kind = RecordKind::Invalid;
  invalid.amount.reset();  // so that it is in no sum of entries either
  invalid.cause = objection;
  invalid.value = written.empty() ? record.currency : written;
  return decide(invalid, raw);
}

void Engine::noteTooLate(const Record& record, Window window) {
  backlog_.add(window, {{1, record.amount, units_, record.key}, clock_});
  const Time end = grid_.fateWindowOf(*record.eventTime).to;
  noDeadlineBefore_ = std::min(noDeadlineBefore_, end);
  triedAllAtClosed_.reset();
  if (end <= frontiers_.ended && watermark_.watermark() < end + pipeline_.lateness.allowed)
    ++tooLateAfterEnd_;
}

Stage Engine::stageOfEvent(std::string_view key, Time eventTime) {
  const Window window = grid_.fateWindowOf(eventTime);
  const Stage stage = stageOf(window);
  const bool inOpenSession =
      stage >= Stage::Closed && grid_.hasSessions() && !windows_.overlapping(key, window).empty();
  return inOpenSession ? Stage::Complete : stage;
}

Fate Engine::hold(const Record& record, const RawRecord& raw, Reason reason) {
  output_.quarantine(record, raw, holdFor(reason, record.eventTime));
  return Fate::Quarantined;
}

Hold Engine::holdFor(Reason reason, std::optional<Time> eventTime) {
  Hold held{.record = recordsRead_, .reason = reason, .clock = clock_};
  if (eventTime) held.window = windowOf(*eventTime);
  if (eventTime && clock_) {
    held.ahead = *eventTime - *clock_;
    held.sinceEnd = *clock_ - grid_.fateWindowOf(*eventTime).to;
  }
  return held;
}

void Engine::count(const Record& event) {
  readEventTotals(event.amount, event.measures, CountedAs::Record, event_);
  const OpenWindows::Place place = windows_.addEvent(event.key, *event.eventTime, event_, *clock_);
  const KeyWindows& states = windows_.at(place.slot);
  if (grid_.hasSessions()) noteSession(states.all()[place.span.first].window);
  if (place.regrouped) countDistinctAgain(place);
  if (place.cutOff) takeUpRest({place.slot, {place.span.end, place.span.end + 1}});
  for (DistinctValues& values : values_) {
    const std::optional<Hash128> value = event.distinctValue(values.id());
    if (!value) continue;
    const WindowSpan isNewTo = values.note(states, place.span, {*value, *event.eventTime});
    if (isNewTo.size() > 0) windows_.add({place.slot, isNewTo}, values.oneMore());
  }
  arm(place);
}

void Engine::countDistinctAgain(const OpenWindows::Place& session) {
  const KeyWindows& states = windows_.at(session.slot);
  const WindowState& state = states.all()[session.span.first];
  for (DistinctValues& values : values_) {
    const std::int64_t more =
        values.countIn(states, state.window) - state.base.distinctCount(values.id());
    windows_.add(session, Totals::ofDistinct(values.id(), more));
  }
}

// It may have been a session by itself before, with revisions up to a retraction.
void Engine::takeUpRest(const OpenWindows::Place& cut) {
  countDistinctAgain(cut);
  const KeyWindows& states = windows_.at(cut.slot);
  const Window window = states.all()[cut.span.first].window;
  if (const LastRevision last = history_.latest({window, states.key()}); last.id != 0)
    windows_.resume(cut, last);
  arm(cut);
}

// A revision follows a change by one period, and so gathers all the changes of that period.
void Engine::arm(const OpenWindows::Place& place) {
  windows_.arm(place, [this](const WindowState& state) -> std::optional<Time> {
    const EmitSettings& emit = pipeline_.emit;
    if (stageOf(state.window) == Stage::Open) {
      return emit.earlyEvery ? std::optional(*clock_ + *emit.earlyEvery) : std::nullopt;
    }
    if (state.corrections >= emit.maxCorrections) return std::nullopt;
    return *clock_ + emit.correctionEvery;
  });
}

bool Engine::isFuture(Time eventTime) const {
  return !clock_ || eventTime > *clock_ + pipeline_.watermark.maxFuture;
}

std::optional<HashedId> Engine::firstCopyOf(const HashedId& id, Window window) {
  return ids_.find(id, window.to);
}

void Engine::remember(std::span<const HashedId> ids, Window window) {
  if (pipeline_.onFlink()) return;  // the job has them
  constexpr std::size_t kLookAhead = 8;
  for (std::size_t at = 0; at < ids.size(); ++at) {
    if (at + kLookAhead < ids.size()) ids_.prefetch(ids[at + kLookAhead]);
    std::ignore = ids_.findOrAdd(ids[at], window.to);
  }
}

std::unique_ptr<Edit> Engine::edit() {
  for (DistinctValues& values : values_) values.save();
  Edit::Base base{grid_, frontiers_, windows_, history_, distinctIdsOf(pipeline_)};
  return (grid_.hasSessions() ? editSessions : editFixedWindows)(std::move(base));
}

void Engine::apply(const std::vector<ResultChange>& changes, std::optional<AuditId> decision) {
  const auto write = [&](const ResultChange& change) {
    if (grid_.hasSessions()) noteSession(change.windowKey.window);
    if (change.open) {
      if (pipeline_.onFlink())
        jobSharesChanged_ |= jobShares_.try_emplace(change.windowKey, change.before).second;
      const OpenWindows::Place place = windows_.placeWindow(change.windowKey, *clock_);
      windows_.set(place, change.after);
      windows_.noteDecision(place, decision);
      for (DistinctValues& values : values_) values.forget(change.windowKey.key);
      arm(place);
      return;
    }
    LastRevision last{change.windowKey.window, change.before, change.lastId, change.lastNumber};
    revise({change.windowKey.key}, last, change.after, change.kind, decision);
  };
  // Retractions come first, so that a consumer who adds up never has an event twice.
  for (const bool retractions : {true, false}) {
    for (const ResultChange& change : changes) {
      if ((change.kind == RevisionKind::Retraction) == retractions) write(change);
    }
  }
}

void Engine::apply(const CountedUpdate& update) {
  const Recount& recount = update.recount;
  for (const Window piece : update.piecesGone)
    history_.dropSession(grid_.timeBucketOfPiece(piece), recount.key, piece.from);
  for (const CountedSession& piece : recount.parts)
    history_.addSession(grid_.timeBucketOfPiece(piece.window), recount.key, piece);
  for (std::size_t at = 0; at < values_.size(); ++at)
    values_[at].replace(recount, recount.values.at(at));
}

void Engine::entriesDecided(std::int64_t moreApplied) {
  appliedEntries_ += moreApplied;
  backlogChanged();
}

void Engine::usePipeline(Pipeline pipeline) {
  pipeline_ = std::move(pipeline);
  watermark_.useSettings(pipeline_.watermark);
  if (std::exchange(units_, Units(pipeline_)).field() != units_.field()) backlogChanged();
  windows_.forgetAnswers();
  planSchedule();
  if (!clock_) return;
  watermark_.update(*clock_);
  if (watermark_.watermark()) followWatermark();
}

void Engine::save() {
  finishSample();
  ids_.save();
  for (DistinctValues& values : values_) values.save();
  windows_.save(state_);
  saveJobShares();
  const Health now = health();
  const FateCounts& fates = now.activity.fates;
  checkInvariant(fates.read() == recordsRead_, "every record has exactly one fate");
  checkInvariant(
      appliedEntries_ >= 0 && appliedEntries_ + now.backlog.totals.count <= fates.quarantined,
      "only quarantined records are applied or pending");
  checkInvariant(windows_.nextEndAfter(kDistantPast) > frontiers_.closed,
                 "no closed window is in memory");
  state_.saveHealth(now);
}

std::int64_t Engine::stateBytes() const {
  std::int64_t values = windows_.distinctValues();
  if (grid_.slides() && values > 0) values /= pipeline_.window.size / *pipeline_.window.slide;
  return windows_.bytes() + ids_.bytes() + values * state_size::kDistinctValue;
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
             .openIds = ids_.openCount(),
             .currencies = currencies_,
             .rememberedIds = ids_.rememberedCount(),
             .longestSession = longestSession_};
  if (clock_) now.waitingWindows = windows_.countEnding(frontiers_.complete, *clock_);
  watermark_.report(now);
  return now;
}

}  // namespace tidemark
