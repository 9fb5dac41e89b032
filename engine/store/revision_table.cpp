#include "engine/store/revision_table.h"

#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "engine/base/packing.h"
#include "engine/base/text.h"
#include "engine/domain/window_grid.h"
#include "engine/store/catalog.h"
#include "engine/store/metric_table.h"
#include "engine/store/sqlite/conditions.h"

namespace tidemark {
namespace {

const std::string kSelectRevision =
    "SELECT r.id, previous, r.window_start, r.window_end, r.key, revision, kind, count, sum, "
    "count_delta, sum_delta, distinct_count, distinct_delta, emitted_at, records_read, decision, " +
    std::string(kMetricOfRevision) +
    ", (SELECT state FROM revision_measures m WHERE m.id = r.id) FROM ";
const std::string kSelectLog = kSelectRevision + "revision_log r";

// OR FAIL spares a statement journal. After a failure, the whole transaction is dropped anyway.
std::string insertOf(std::size_t revisions) {
  std::string sql = "INSERT OR FAIL INTO revision_log VALUES ";
  for (std::size_t at = 0; at < revisions; ++at) {
    sql += at == 0 ? "" : ",";
    sql += "(?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)";
  }
  return sql;
}

Revision takeRevision(Statement& row) {
  Revision revision;
  row.read(revision.id, revision.previous, revision.windowKey.window.from,
           revision.windowKey.window.to, revision.windowKey.key, revision.number, revision.kind,
           revision.totals.count, revision.totals.sum, revision.delta.count, revision.delta.sum,
           revision.totals.distinct, revision.delta.distinct, revision.emittedAt,
           revision.recordsRead, revision.decision, revision.metric);
  revision.totals.measures = unpackMeasures(row.take<std::string_view>());
  return revision;
}

// The JSON is for the views, which cannot unpack the state.
void insertMeasures(Database& db, const Revision& revision, std::span<const Measure> measures) {
  std::string json;
  for (std::size_t at = 0; const Measure& measure : measures) {
    appendJsonString(json += json.empty() ? '{' : ',', measure.name);
    const std::optional<std::string> text = measureText(measure, revision.totals.measure(at++));
    json += ':';
    json += !text ? "null" : isCount(measure.function) ? *text : '"' + *text + '"';
  }
  db.run("INSERT OR FAIL INTO revision_measures VALUES (?, ?, ?)", revision.id,
         Blob{pack(revision.totals.measures)}, json + '}');
}

// `table` is the alias of the one that has the window and key's columns.
Conditions windowKeyConditions(Database& db, const ResultFilter& filter, const std::string& table) {
  Conditions where;
  if (filter.windows != TimeRange()) {
    const Duration longest = WindowGrid(currentPipeline(db).pipeline.window).longestWindow();
    // The first says no more than the second, but it can use an index.
    where.addRange(table + ".window_start", {filter.windows.from - longest, filter.windows.to});
    where.add(table + ".window_end > ?",
              filter.windows.from < filter.windows.to ? filter.windows.from : kDistantFuture);
  }
  where.addKey(table + ".key", filter.key);
  if (!filter.keyText.empty()) {
    where.add(fmt::format("EXISTS (SELECT 1 FROM json_each({}.key) "
                          "WHERE instr(lower(value), lower(?)))",
                          table),
              filter.keyText);
  }
  return where;
}

Conditions resultConditions(Database& db, const ResultFilter& filter, const Frontiers& frontiers) {
  Conditions where = windowKeyConditions(db, filter, "l");
  if (!filter.states.empty()) {
    const auto wanted = [&](ResultState state) { return std::ranges::count(filter.states, state); };
    where.add("CASE WHEN NOT l.is_final THEN ? WHEN l.window_end > ? THEN ? ELSE ? END",
              wanted(ResultState::Provisional), frontiers.cutoff, wanted(ResultState::Final),
              wanted(ResultState::Settled));
  }
  return where;
}

std::string resultOrder(Order<ResultColumn> order) {
  std::vector<std::string_view> terms{"l.window_start", "l.key"};
  switch (order.column) {
    case ResultColumn::ByWindow: break;
    case ResultColumn::ByKey: std::ranges::reverse(terms); break;
    case ResultColumn::ByCount: terms.insert(terms.begin(), "count"); break;
    case ResultColumn::BySum: terms.insert(terms.begin(), "CAST(sum AS REAL)"); break;
    case ResultColumn::ByRevision: terms.insert(terms.begin(), "revision"); break;
    case ResultColumn::ByEmitted: terms = {"revision_id"}; break;
  }
  return orderBy(terms, order.descending);
}

// A session that is open can have outgrown published bounds that lie behind any frontier.
ResultState stateOf(bool isFinal, Window window, const Frontiers& frontiers) {
  if (!isFinal) return ResultState::Provisional;
  return window.to > frontiers.cutoff ? ResultState::Final : ResultState::Settled;
}

}  // namespace

void insertRevisions(Database& db, std::span<const Revision> revisions,
                     std::span<const Measure> measures) {
  if (!measures.empty()) {
    for (const Revision& revision : revisions) insertMeasures(db, revision, measures);
  }
  static const std::string forOne = insertOf(1);
  static const std::string forMany = insertOf(kRevisionsAtOnce);
  std::array<std::string, 2 * kRevisionsAtOnce> sums;
  while (!revisions.empty()) {
    const std::size_t count = revisions.size() < kRevisionsAtOnce ? 1 : kRevisionsAtOnce;
    Statement insert(db, count == 1 ? forOne : forMany);
    const auto bind = [&](const auto&... values) { (insert.bind(values), ...); };
    for (std::size_t at = 0; at < count; ++at) {
      const Revision& revision = revisions[at];
      sums[2 * at] = revision.totals.sum.toString();
      sums[2 * at + 1] = revision.delta.sum.toString();
      bind(revision.id, revision.previous, revision.windowKey.window.from,
           revision.windowKey.window.to, LastingText{revision.windowKey.key}, revision.number,
           revision.kind, revision.totals.count, LastingText{sums[2 * at]}, revision.delta.count,
           LastingText{sums[2 * at + 1]}, revision.totals.distinct, revision.delta.distinct,
           revision.emittedAt, revision.recordsRead, revision.decision);
    }
    insert.next();
    revisions = revisions.subspan(count);
  }
}

void setLatest(Database& db, const WindowKey& windowKey, const NewLatest& latest) {
  const auto [start, end] = windowKey.window;
  if (latest.kind != RevisionKind::Retraction) {
    db.run("INSERT OR REPLACE INTO latest VALUES (?, ?, ?, ?, ?)", start, windowKey.key, end,
           latest.id, isFinal(latest.kind));
    return;
  }
  if (latest.replacesOne) {
    db.run("DELETE FROM latest WHERE window_start = ? AND key = ? AND window_end = ?", start,
           windowKey.key, end);
  }
  db.run("INSERT OR REPLACE INTO retracted VALUES (?, ?, ?, ?)", end, windowKey.key, start,
         latest.id);
}

Revision revisionById(Database& db, RevisionId id) {
  static const std::string sql = kSelectLog + " WHERE id = ?";
  Statement row = db.query(sql, id);
  if (!row.next()) db.failDamaged(fmt::format("revision {} of its log is missing", id));
  return takeRevision(row);
}

RevisionId latestRevisionId(Database& db, const WindowKey& windowKey) {
  return db.first<RevisionId>(
      "SELECT revision_id FROM latest WHERE window_start = ?1 AND key = ?2 AND window_end = ?3 "
      "UNION ALL "
      "SELECT revision_id FROM retracted WHERE window_start = ?1 AND key = ?2 AND window_end = ?3",
      windowKey.window.from, windowKey.key, windowKey.window.to);
}

std::vector<Revision> historyOf(Database& db, const WindowKey& windowKey) {
  std::vector<Revision> history;
  for (RevisionId id = latestRevisionId(db, windowKey); id != 0; id = history.back().previous) {
    history.push_back(revisionById(db, id));
    if (history.back().previous >= id) db.failDamaged("its revisions are out of order");
  }
  std::ranges::reverse(history);
  return history;
}

void visitRevisions(Database& db, const ResultFilter& filter, const Visitor<Revision>& visit) {
  Statement row = windowKeyConditions(db, filter, "r").query(db, kSelectLog, " ORDER BY r.id");
  while (row.next()) visit(takeRevision(row));
}

void visitRevisionsFrom(Database& db, RevisionId first, std::int64_t count,
                        const Visitor<Revision>& visit) {
  Statement row = db.query(kSelectLog + " WHERE id >= ? ORDER BY id LIMIT ?", first, count);
  while (row.next()) visit(takeRevision(row));
}

std::optional<Revision> nextRevisionHolding(Database& db, RevisionId after, const Key& key,
                                            Time eventTime) {
  Statement row = db.query(kSelectLog +
                               " WHERE id > ?1 AND key = ?2 AND window_start <= ?3 AND "
                               "window_end > ?3 AND kind != ?4 ORDER BY id",
                           after, key, eventTime, RevisionKind::Retraction);
  return row.next() ? std::optional(takeRevision(row)) : std::nullopt;
}

RevisionId lastRevisionBefore(Database& db, RecordNumber record) {
  RevisionId before = 0;
  RevisionId after = db.first<RevisionId>("SELECT max(id) FROM revision_log") + 1;
  while (before + 1 < after) {
    const RevisionId middle = std::midpoint(before, after);
    (revisionById(db, middle).recordsRead < record ? before : after) = middle;
  }
  return before;
}

std::int64_t countResults(Database& db, const ResultFilter& filter) {
  return resultConditions(db, filter, storedHealth(db).frontiers).count(db, "latest l");
}

void visitResults(Database& db, const ResultFilter& filter, Order<ResultColumn> order, Page page,
                  const Visitor<Result>& visit) {
  const Frontiers frontiers = storedHealth(db).frontiers;
  // A left join that no term uses is dropped, so only sorting by a value reads every revision.
  Statement row = resultConditions(db, filter, frontiers)
                      .query(db,
                             "SELECT revision_id FROM latest l "
                             "LEFT JOIN revision_log r ON r.id = revision_id",
                             resultOrder(order), page);
  while (row.next()) {
    Revision latest = revisionById(db, row.take<RevisionId>());
    const ResultState state = stateOf(isFinal(latest.kind), latest.windowKey.window, frontiers);
    visit({std::move(latest), state});
  }
}

void visitResultValues(Database& db, const ResultFilter& filter,
                       const Visitor<ResultValue>& visit) {
  const Frontiers frontiers = storedHealth(db).frontiers;
  const bool hasMeasures = !currentPipeline(db).pipeline.measures.empty();
  Statement row =
      resultConditions(db, filter, frontiers)
          .query(
              db,
              fmt::format(
                  "SELECT l.window_start, l.window_end, l.key, l.is_final, count, sum{} FROM "
                  "latest l CROSS JOIN revision_log r ON r.id = revision_id",
                  hasMeasures ? ", (SELECT state FROM revision_measures m WHERE m.id = r.id)" : ""),
              " ORDER BY l.window_start, l.key");
  for (ResultValue value; row.next(); visit(value)) {
    bool isFinal = false;
    row.read(value.window.from, value.window.to, value.key, isFinal, value.totals.count,
             value.totals.sum);
    value.state = stateOf(isFinal, value.window, frontiers);
    if (hasMeasures) value.totals.measures = unpackMeasures(row.take<std::string_view>());
  }
}

void visitLatest(Database& db, const std::function<void(const WindowKey&, RevisionId)>& visit) {
  Statement row = db.query(
      "SELECT window_start, window_end, key, revision_id FROM latest UNION ALL "
      "SELECT window_start, window_end, key, revision_id FROM retracted r WHERE NOT EXISTS "
      "(SELECT 1 FROM latest l WHERE (l.window_start, l.key, l.window_end) = "
      "(r.window_start, r.key, r.window_end))");
  while (row.next()) {
    WindowKey windowKey;
    row.read(windowKey.window.from, windowKey.window.to, windowKey.key);
    visit(windowKey, row.take<RevisionId>());
  }
}

// Over as many windows as are open at a time, so that it tells where the state comes from.
std::vector<std::vector<std::string>> latestKeyValues(Database& db) {
  std::vector<std::set<std::string>> found(currentPipeline(db).pipeline.fields.keys.size());
  for (Statement row = db.query("SELECT DISTINCT key FROM (SELECT key FROM latest ORDER BY "
                                "window_start DESC LIMIT 200000)");
       row.next();) {
    for (std::size_t field = 0; std::string & value : keyParts(row.take<std::string_view>()))
      found.at(field++).insert(std::move(value));
  }
  std::vector<std::vector<std::string>> values;
  values.reserve(found.size());
  for (const std::set<std::string>& ofField : found)
    values.emplace_back(ofField.begin(), ofField.end());
  return values;
}

std::vector<KeyLoad> busiestKeys(Database& db, int count) {
  const Pipeline pipeline = currentPipeline(db).pipeline;
  const auto newest = db.first<Time>("SELECT max(window_start) FROM latest");
  absl::flat_hash_map<Key, Totals> byKey;
  visitResults(db, {.windows = {.from = newest - pipeline.lateness.allowed}}, {}, {},
               [&](const Result& result) {
                 // Of sliding windows, the fullest: adding them up would count events many times.
                 Totals& totals = byKey[result.latest.windowKey.key];
                 const Totals found = result.latest.totals.countAndSum();
                 totals = pipeline.window.slide
                              ? std::ranges::max(totals, found, {}, &Totals::count)
                              : totals + found;
               });
  std::vector<KeyLoad> loads;
  loads.reserve(byKey.size());
  for (const auto& [key, totals] : byKey) loads.push_back({key, totals});
  std::ranges::sort(loads, [](const KeyLoad& a, const KeyLoad& b) {
    return std::tie(b.totals.count, a.key) < std::tie(a.totals.count, b.key);
  });
  loads.resize(std::min<std::size_t>(loads.size(), count));
  return loads;
}

RevisionId newestRevisionId(Database& db) {
  return db.first<RevisionId>("SELECT max(id) FROM revision_log");
}

}  // namespace tidemark
