#pragma once

#include "engine/api/client.h"
#include "engine/base/error.h"
#include "engine/base/packing.h"
#include "engine/remote/wire.h"

// What each type of the API is made of. These names are those of the JSON and of the OpenAPI file.

namespace tidemark {

// The lines of an answer, besides its rows and its result.
struct ProgressNote {
  std::string stage;  // empty if it says only that the call is still running
  double done = 0;
};
struct Failure {
  std::string code;  // the name of an ErrorCode
  std::string message;
};

struct PipelineText {
  std::string toml;
  bool hasFormat1Rules = false;
  bool cutsAtEveryMultiple = false;
};

template <>
struct WireAs<Time> {
  static constexpr std::string_view kName = "Time";
  static constexpr std::string_view kMeaning =
      "milliseconds since the epoch; beyond 2^48 either way, an open end";
  static std::int64_t to(Time time) { return toMillis(time); }
  static std::optional<Time> from(std::int64_t millis);
};

template <>
struct WireAs<Duration> {
  static constexpr std::string_view kName = "Duration";
  static constexpr std::string_view kMeaning = "milliseconds";
  static std::int64_t to(Duration duration) { return duration.count(); }
  static std::optional<Duration> from(std::int64_t millis) { return Duration(millis); }
};

template <>
struct WireAs<Decimal> {
  static constexpr std::string_view kName = "Decimal";
  static constexpr std::string_view kMeaning = "an exact number as text, such as 431.20";
  static std::string to(Decimal number) { return number.toString(); }
  static std::optional<Decimal> from(const std::string& text) { return Decimal::parse(text); }
};

template <>
struct WireAs<TimeZone> {
  static constexpr std::string_view kName = "TimeZone";
  static constexpr std::string_view kMeaning = "a time zone that the server knows, such as UTC";
  static std::string to(const TimeZone& zone) { return zone.name(); }
  static std::optional<TimeZone> from(const std::string& name) { return TimeZone::named(name); }
};

template <>
struct WireAs<Pipeline> {
  static constexpr std::string_view kName = "Pipeline";
  static constexpr std::string_view kMeaning = "a pipeline file";
  static PipelineText to(const Pipeline& pipeline);
  static std::optional<Pipeline> from(const PipelineText& text);
};

// These are only ever in answers, for the console.
template <class T>
  requires std::is_same_v<T, Histogram> || std::is_same_v<T, KeptCurrencies> ||
           std::is_same_v<T, Conventions>
struct WireAs<T> {
  static constexpr std::string_view kName = "Packed";
  static constexpr std::string_view kMeaning = "bytes in a form of Tidemark's own";
  static std::string to(const T& value) { return pack(value); }
  static std::optional<T> from(const std::string& bytes) { return unpack<T>(bytes); }
};

template <>
inline constexpr std::size_t kRequiredMembers<Decision> = 1;
template <>
inline constexpr std::size_t kUnsentMembers<Decision> = 1;
template <>
inline constexpr std::size_t kUnsentMembers<StoreInfo> = 1;
template <>
inline constexpr std::size_t kUnsentMembers<AnalysisPlan> = 2;

using ResultOrder = Order<ResultColumn>;
using EntryOrder = Order<EntryColumn>;

TIDEMARK_WIRE(ProgressNote, stage, done);
TIDEMARK_WIRE(Failure, code, message);
TIDEMARK_WIRE(PipelineText, toml, hasFormat1Rules, cutsAtEveryMultiple);
TIDEMARK_WIRE(User, name, role);
TIDEMARK_WIRE(StoreInfo, name, readOnlyBecause, user, file);

// Queries.
TIDEMARK_WIRE(TimeRange, from, to);
TIDEMARK_WIRE(Page, offset, limit);
TIDEMARK_WIRE(ResultOrder, column, descending);
TIDEMARK_WIRE(EntryOrder, column, descending);
TIDEMARK_WIRE(KeyMatch, field, value);
TIDEMARK_WIRE(ResultFilter, windows, key, keyText, states, asOf);
TIDEMARK_WIRE(EntryFilter, reasons, reasonsAsGrouped, cause, status, eventTime, arrival, key, text,
              decision, after, where);
TIDEMARK_WIRE(EventFilter, set, eventTime, arrival, key, text, where);
TIDEMARK_WIRE(AuditFilter, withScheduled, newestFirst);
TIDEMARK_WIRE(AlertFilter, onlyFiring, clock, latest);

// Results.
TIDEMARK_WIRE(Accumulator, function, count, value, ofRecords);
TIDEMARK_WIRE(Totals, count, sum, distinct, measures);
TIDEMARK_WIRE(UnitSum, unit, sum);
TIDEMARK_WIRE_OF(UnitTotals, UnitTotals::packed(whole), count, sum, isMixed, byUnit);
TIDEMARK_WIRE(WindowKey, window, key);
TIDEMARK_WIRE(Revision, id, previous, windowKey, number, kind, totals, delta, emittedAt,
              recordsRead, decision, metric);
TIDEMARK_WIRE(Result, latest, state);
TIDEMARK_WIRE(KeyLoad, key, totals);
TIDEMARK_WIRE(RollUpRequest, filter, every, groupBy, zone);
TIDEMARK_WIRE(RollUp, windowKey, totals, hasDistinctCounts, state, pending);
TIDEMARK_WIRE(RollUps, keyFields, rows);
TIDEMARK_WIRE(TotalsRequest, filter, maxBars, unit, distinct);
TIDEMARK_WIRE(TotalsBar, span, events, byState, distinct);
TIDEMARK_WIRE(TotalsOverTime, step, bars, recordsArrived, units, unit);
TIDEMARK_WIRE(ArrivalTotals, filter, step, byStart, knownFrom, readUpTo, clock);

// Entries and events.
TIDEMARK_WIRE(Entry, id, reason, status, cause, detail, eventId, eventTime, window, key, amount,
              arrivedAt, partition, origin, payload, received, context, amendedPayload, decision);
TIDEMARK_WIRE(EntryGroup, reason, cause, description, totals, windows, firstEvent, lastEvent,
              firstSeen, untilCutoff, appliesAt);
TIDEMARK_WIRE(Proposal, id, windowKey, before, after, eventTime);
TIDEMARK_WIRE(CountedEvent, record, entry, eventId, eventTime, arrivedAt, key, amount, fate, origin,
              payload, received, excludedBy);
TIDEMARK_WIRE(EventSearch, expiredBefore);
TIDEMARK_WIRE(BreakdownRequest, field, mostValues);
TIDEMARK_WIRE(ValueGroup, value, condition, totals, share, usualShare);
TIDEMARK_WIRE(Breakdown, fields, groups, count, values, compared, sampled);

// Decisions.
TIDEMARK_WIRE(Decision, action, entries, filter, payload, settings, proposals, windows, undoes,
              eventIds, records, events, alert, silenceFor, request, expect, by, why, id,
              signedInAs);
TIDEMARK_WIRE(ResultChange, windowKey, before, after, open, kind, lastId, lastNumber);
TIDEMARK_WIRE(Tally, what, entries);
TIDEMARK_WIRE(Effect, applied, rejected, duplicates, reopened, held, skipped, repairs, revisions,
              filtered, excluded, restored);
TIDEMARK_WIRE(SideEffects, tried, failing, filtered, changed, cause);
TIDEMARK_WIRE(Clearance, role, what, needsSecondPerson);
TIDEMARK_WIRE(Preview, effect, changes, token, lastEntry, note, shortening, sideEffects, action,
              clearance);
TIDEMARK_WIRE(AuditRecord, id, at, clock, by, action, why, note, entries, effect, undoneBy,
              approvedBy);
TIDEMARK_WIRE(ApprovalRequest, id, at, by, why, summary, status, answer, answeredBy, answerWhy);
TIDEMARK_WIRE(PipelineCheck, change, shortening, sideEffects, notices);

// Explanations.
TIDEMARK_WIRE(TracedCopy, record, origin, arrivedAt, eventTime, windowKey, key, amount, payload,
              received, fate, entry, decision, revision, story);
TIDEMARK_WIRE(OutsideTotals, name, keyFields, hasTimes, hasCounts, hasSums, rows);
TIDEMARK_WIRE(ReconcileRequest, windows, key, against);
TIDEMARK_WIRE(Balance, batch, shares, unreadable);
TIDEMARK_WIRE(ResultBalance, windowKey, balance, unit);
TIDEMARK_WIRE(Reconciliation, total, byUnit, keyFields, rows, totalRepeatsEvents, expiredBefore,
              copies, unreadable, undated);
TIDEMARK_WIRE(Verification, records, revisions, results, problemCount, problems);
TIDEMARK_WIRE(CompareRequest, filter, every, groupBy, zone, mostEventIds);
TIDEMARK_WIRE(ComparedRow, windowKey, unit, then, now, provisional);
TIDEMARK_WIRE(ChangeCause, kind, decision, change, results, published, eventIds, hasMoreIds);
TIDEMARK_WIRE(Comparison, clock, keyFields, rows, totals, bars, causes, pending, undated,
              repeatsEvents);

// Health.
TIDEMARK_WIRE(FateCounts, onTime, late, duplicate, heartbeat, quarantined, filtered);
TIDEMARK_WIRE(Delays, count, total, longest);
TIDEMARK_WIRE(Activity, fates, lateness, toFirstRevision, toFinal);
TIDEMARK_WIRE(Backlog, totals, oldestArrival);
TIDEMARK_WIRE(Frontiers, complete, closed, cutoff, expired, ended, archived, forgotten);
TIDEMARK_WIRE(PartitionHealth, name, reached, lastHeard, records, idle, holdsWatermark, silent);
TIDEMARK_WIRE(Health, activity, appliedEntries, tooLateAfterEnd, firstClock, clock, watermark,
              frontiers, revisions, stateBytes, openWindows, waitingWindows, backlog, partitions,
              watermarkStartsAt, openIds, forgottenReached, currencies, rememberedIds,
              longestSession);
TIDEMARK_WIRE(RecentInput::Held, reason, cause, entries, share);
TIDEMARK_WIRE(RecentInput, span, activity, held);
TIDEMARK_WIRE(Moment, wall, clock);
TIDEMARK_WIRE(Alert, id, kind, fired, cleared, limit, worst, subject, recovering, silencedUntil);
TIDEMARK_WIRE(PartitionLag, partition, next, end, age, blocked);
TIDEMARK_WIRE(LostRange, partition, from, to, noticedAt);
TIDEMARK_WIRE(TopicReport, brokers, topic, group, connection, since, problem, partitions, lost);
TIDEMARK_WIRE(WrittenMessage, partition, offset, hash);
TIDEMARK_WIRE(SinkPosition, name, published, waiting, skipped, waitingSince, place, generations,
              metrics, replaced, sweptFrom, nextStray, inspected, lastWritten, formerPartitions,
              movedUpTo);
TIDEMARK_WIRE(SinkReport, brokers, revisions, deadLetters, downSince, problem, lastSkippedAt, table,
              takenSince, takenBecause);
TIDEMARK_WIRE(JobReport, id, parallelism, checkpoint, checkpointEvery, heardAt, overdue, unread,
              otherSettings, unanswered, askedAt, sendingProblem, faultAt, fault);
TIDEMARK_WIRE(RunReport, source, progress, caughtUp, inputEnded, lastRecordAt, lastCommitAt,
              lastCommitTook, topic, sink, drainsIn, failure, registryDownSince, registryProblem,
              job);
TIDEMARK_WIRE(Status, pipeline, health, engine, run, pendingGroups, recent, latest, alerts,
              droppedKey, readAt, lastAudit, storeBytes, commits, conventions, unansweredRequests);
TIDEMARK_WIRE(PipelineStatus, name, status, failure);
TIDEMARK_WIRE(ServerStatus, user, pipelines);
TIDEMARK_WIRE(PartitionSample, records, lag, idle);
TIDEMARK_WIRE(HealthSample, span, activity, watermarkLag, stateBytes, backlog, partitions);
TIDEMARK_WIRE(Mark, clock, action, audit);
TIDEMARK_WIRE(Timeline, step, samples, marks, alerts);

// Lateness.
TIDEMARK_WIRE(Reception, fate, reason);
TIDEMARK_WIRE(ArrivalPoint, arrival, eventTime);
TIDEMARK_WIRE(ArrivalGroup, count, points);
TIDEMARK_WIRE(ArrivalMap, clock, groups, watermark, skimmed);
TIDEMARK_WIRE(WaitGrid, outOfOrderness, allowed);
TIDEMARK_WIRE(AnalysisPlan, grid, arrivals, progress, notice);
TIDEMARK_WIRE(LatenessChoice, outOfOrderness, allowed);
TIDEMARK_WIRE(Portion, count, sum, gross);
TIDEMARK_WIRE(Forecast, choice, onTime, late, tooLate, pastCutoff, expired, duplicates, conflicts,
              corrections, peakStateBytes, toOnTime, toFinal);
TIDEMARK_WIRE(LatenessProfile::Bin, onTime, late, missed);
TIDEMARK_WIRE(LatenessProfile, name, total, bins, lateness, longest);
TIDEMARK_WIRE(RecordingFacts, clock, records, heartbeats, filtered, invalid, future, showsDelays);
TIDEMARK_WIRE(LatenessAnalysis, pipeline, recording, grid, forecasts, longestFollowed,
              tooLateAfterEnd, overall, partitions, keys, profilesAllPartitions, profilesAllKeys);

}  // namespace tidemark
