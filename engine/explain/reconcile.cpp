#include "engine/explain/reconcile.h"

#include <algorithm>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/domain/units.h"
#include "engine/explain/batch_count.h"
#include "engine/store/catalog.h"
#include "engine/store/retention.h"

namespace tidemark {
namespace {

Totals explained(const Balance& balance) {
  Totals all;
  for (const Totals& share : balance.shares) all += share;
  return all;
}

// If that narrows the range, returns where the raw records begin.
std::optional<Time> leaveOutExpired(Database& db, const Pipeline& pipeline, TimeRange& windows) {
  const Health health = storedHealth(db);
  const Time kept = rawRecordsFrom(pipeline.window, health.frontiers);
  if (windows.from >= health.frontiers.expired || !hasOutlivedRetention(db, health, kept)) {
    return std::nullopt;
  }
  if (windows.to <= health.frontiers.expired) {
    throw Error(
        "Those windows have expired, and store.retention has deleted their raw records. Their "
        "results are still there. Reconcile from {} UTC on.",
        describeTime(kept));
  }
  windows.from = health.frontiers.expired;
  return kept;
}

// Their rows that the request asks about. The request's open ends close around them.
void narrowToRequest(OutsideTotals& theirs, const ReconcileRequest& request, TimeRange& windows) {
  std::vector<KeyMatch> key;  // by the place in their keys
  for (const KeyMatch& match : request.key) {
    const auto field = std::ranges::find(theirs.keyFields, match.field);
    if (field != theirs.keyFields.end()) {
      key.push_back({static_cast<std::size_t>(field - theirs.keyFields.begin()), match.value});
    }
  }
  std::erase_if(theirs.rows, [&](const auto& row) {
    return !row.first.window.overlaps(windows) || !keyMatches(row.first.key, key);
  });
  if (!theirs.hasTimes) return;
  if (theirs.rows.empty()) throw UsageError("{} has no totals for that range.", theirs.name);
  const Time first = theirs.rows.begin()->first.window.from;
  Time last = first;
  for (const auto& [windowKey, totals] : theirs.rows) last = std::max(last, windowKey.window.to);
  windows = {windows.from == kDistantPast ? first : std::min(windows.from, first),
             windows.to == kDistantFuture ? last : std::max(windows.to, last)};
}

// Their rows must not make ours add up two units.
void requireUnits(const OutsideTotals& theirs, const Reconciliation& ours,
                  const Pipeline& pipeline) {
  const Units units(pipeline);
  if (!units.field() || !theirs.hasSums || std::ranges::count(theirs.keyFields, *units.field()) > 0)
    return;
  const auto unitOf = [&](const ResultBalance& row) { return units.of(row.windowKey.key); };
  if (std::ranges::adjacent_find(ours.rows, std::not_equal_to(), unitOf) == ours.rows.end()) return;
  throw UsageError(
      "{0} has no column \"{1}\", so its sums are of no one unit. Add that column, or choose one "
      "with --key {1}=VALUE.",
      theirs.name, printable(pipeline.fields.keys[*units.field()]));
}

// Adds our rows up to the size of theirs, and takes theirs for the batch totals.
void setAgainst(const OutsideTotals& theirs, WindowType type, Reconciliation& ours) {
  const bool byPeriod = type == WindowType::Tumbling || !theirs.hasTimes;
  std::map<Time, Window> periods;  // by end
  Window stated{kDistantFuture, kDistantPast};
  std::map<WindowKey, Balance> rows;
  for (const auto& [windowKey, totals] : theirs.rows) {
    periods[windowKey.window.to] = windowKey.window;
    stated = {std::min(stated.from, windowKey.window.from),
              std::max(stated.to, windowKey.window.to)};
    rows[windowKey].batch = totals;
  }
  const auto theirFields = [&](const std::vector<std::string>& all) {
    std::vector<std::string> some;
    some.reserve(theirs.keyFields.size());
    for (const std::size_t field : theirs.keyFields) some.push_back(all.at(field));
    return some;
  };
  Window covered{kDistantFuture, kDistantPast};
  for (ResultBalance& row : ours.rows) {
    const Window window = row.windowKey.window;
    covered = {std::min(covered.from, window.from), std::max(covered.to, window.to)};
    const auto period = periods.upper_bound(window.from);
    const bool listed = byPeriod && period != periods.end() && period->second.contains(window.from);
    // Sliding windows reach out of the range that their rows cover.
    if (type == WindowType::Sliding && (window.from < stated.from || window.to > stated.to))
      continue;
    row.balance.batch = {};
    rows[{listed ? period->second : window, makeKey(theirFields(keyParts(row.windowKey.key)))}] +=
        row.balance;
  }
  ours.keyFields = theirFields(ours.keyFields);
  if (ours.rows.empty()) covered = {Time(), Time()};
  ours.rows.clear();
  for (auto& [windowKey, balance] : rows) {
    // What they do not state cannot differ.
    if (!theirs.hasCounts) balance.batch.count = explained(balance).count;
    if (!theirs.hasSums) balance.batch.sum = explained(balance).sum;
    ours.rows.push_back(
        {{windowKey.window == Window() ? covered : windowKey.window, windowKey.key}, balance});
  }
}

// The second count is slow, and changes the outcome only if a copy has another event time.
Reconciliation countTopic(Database& db, TimeRange windows, const std::vector<KeyMatch>& key,
                          const Progress& progress, const ReadTopic& read) {
  const auto isExplained = [](const Reconciliation& found) {
    return std::ranges::all_of(found.rows, [](const ResultBalance& row) {
      return row.balance.batch == explained(row.balance);
    });
  };
  TopicCount quick(db, read, false);
  if (Reconciliation found = countBatch(db, windows, key, progress, &quick); isExplained(found))
    return found;
  if (quick.mayLackSome()) {
    throw Error(
        "Kafka has deleted the beginning of that range from the topic, so it cannot be counted "
        "again. Choose a later one, or compare with a file of totals by --against.");
  }
  TopicCount thorough(db, read, true);
  return countBatch(db, windows, key, progress, &thorough);
}

}  // namespace

Reconciliation reconcileStore(Database& db, const ReconcileRequest& request,
                              const Progress& progress, const ReadTopic& topic) {
  const Pipeline pipeline = currentPipeline(db).pipeline;
  TimeRange windows = request.windows;
  const std::optional<Time> expiredBefore = leaveOutExpired(db, pipeline, windows);
  std::optional<OutsideTotals> theirs = request.against;
  if (theirs) narrowToRequest(*theirs, request, windows);
  Reconciliation found = topic && !theirs ? countTopic(db, windows, request.key, progress, topic)
                                          : countBatch(db, windows, request.key, progress, nullptr);
  found.expiredBefore = expiredBefore;
  if (theirs) {
    requireUnits(*theirs, found, pipeline);
    setAgainst(*theirs, pipeline.window.type, found);
  }
  Pipeline ofRows = pipeline;
  ofRows.fields.keys = found.keyFields;
  const Units units(ofRows);
  const WindowSettings& shape = pipeline.window;
  found.totalRepeatsEvents = shape.slide && (theirs || shape.size % *shape.slide != Duration());
  for (ResultBalance& row : found.rows) {
    row.balance[Share::Unexplained] = row.balance.batch - explained(row.balance);
    row.unit = units.of(row.windowKey.key);
    const Time start = row.windowKey.window.from;
    if (!shape.slide || found.totalRepeatsEvents || start == alignDown(start, shape.size)) {
      found.total += row.balance;
      if (units.field() && pipeline.hasAmounts()) found.byUnit[row.unit] += row.balance;
    }
  }
  if (found.byUnit.size() > 1) {
    found.total.batch.sum = {};
    for (Totals& share : found.total.shares) share.sum = {};
  }
  return found;
}

}  // namespace tidemark
