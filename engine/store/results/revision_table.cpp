#include "engine/store/results/revision_table.h"

#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "engine/base/packing.h"
#include "engine/base/text.h"
#include "engine/domain/window_grid.h"
#include "engine/store/catalog.h"
#include "engine/store/results/metric_table.h"
#include "engine/store/results/results_as_of.h"
#include "engine/store/sqlite/conditions.h"

namespace tidemark {
namespace {

const std::string kSelectRevision =
    "SELECT r.id, previous, r.window_start, r.window_end, r.key, revision, kind, count, sum, "
    "count_delta, sum_delta, distinct_count, distinct_delta, emitted_at, records_read, decision, " +
    std::string(kMetricOfRevision) + ", measures FROM ";
const std::string kSelectLog = kSelectRevision + "plain_revisions r";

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
    case ResultColumn::BySum:
      terms.insert(terms.begin(),
                   "CASE typeof(sum) WHEN 'integer' THEN sum / 100.0 ELSE CAST(sum AS REAL) END");
      break;
    case ResultColumn::ByRevision: terms.insert(terms.begin(), "revision"); break;
    case ResultColumn::ByEmitted: terms = {"revision_id"}; break;
  }
  return orderBy(terms, order.descending);
}

// `holds` is true of the first revisions, and of no later one.
RevisionId lastRevisionWhere(Database& db, const std::function<bool(const Revision&)>& holds) {
  RevisionId before = 0;
  RevisionId after = newestRevisionId(db) + 1;
  while (before + 1 < after) {
    const RevisionId middle = std::midpoint(before, after);
    (holds(revisionById(db, middle)) ? before : after) = middle;
  }
  return before;
}

}  // namespace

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

LastRevision lastRevisionOf(Database& db, const WindowKey& windowKey) {
  LastRevision last{.window = windowKey.window, .id = latestRevisionId(db, windowKey)};
  if (last.id == 0) return last;
  Statement row = db.query(
      "SELECT revision, count, sum, distinct_count, measures FROM plain_revisions WHERE id = ?",
      last.id);
  if (!row.next()) db.failDamaged(fmt::format("revision {} of its log is missing", last.id));
  row.read(last.number, last.totals.count, last.totals.sum, last.totals.distinct);
  last.totals.measures = unpackMeasures(row.take<std::string_view>());
  return last;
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
                               " WHERE id > ?1 AND window_start <= ?3 AND window_end > ?3 AND "
                               "kind != ?4 AND key = ?2 ORDER BY id",
                           after, key, eventTime, RevisionKind::Retraction);
  return row.next() ? std::optional(takeRevision(row)) : std::nullopt;
}

RevisionId lastRevisionBefore(Database& db, RecordNumber record) {
  return lastRevisionWhere(db,
                           [&](const Revision& revision) { return revision.recordsRead < record; });
}

RevisionId lastRevisionBy(Database& db, Time clock) {
  return lastRevisionWhere(db,
                           [&](const Revision& revision) { return revision.emittedAt <= clock; });
}

void visitLatestIds(Database& db, const ResultFilter& filter, RevisionId retractedAfter,
                    const std::function<void(const WindowKey&, RevisionId)>& visit) {
  WindowKey windowKey;
  const auto visitAll = [&](Statement row) {
    while (row.next()) {
      row.read(windowKey.window.from, windowKey.window.to);
      windowKey.key.assign(row.take<std::string_view>());
      visit(windowKey, row.take<RevisionId>());
    }
  };
  Conditions where = windowKeyConditions(db, filter, "l");
  visitAll(where.query(db, "SELECT window_start, window_end, key, revision_id FROM latest l",
                       " ORDER BY window_start, key"));
  where.add(
      "revision_id > ? AND NOT EXISTS (SELECT 1 FROM latest n WHERE (n.window_start, n.key, "
      "n.window_end) = (l.window_start, l.key, l.window_end))",
      retractedAfter);
  visitAll(where.query(db, "SELECT window_start, window_end, key, revision_id FROM retracted l"));
}

std::int64_t countResults(Database& db, const ResultFilter& filter) {
  if (filter.asOf) return countResultsAsOf(db, filter);
  return resultConditions(db, filter, storedHealth(db).frontiers).count(db, "latest l");
}

void visitResults(Database& db, const ResultFilter& filter, Order<ResultColumn> order, Page page,
                  const Visitor<Result>& visit) {
  if (filter.asOf) return visitResultsAsOf(db, filter, order, page, visit);
  const Frontiers frontiers = storedHealth(db).frontiers;
  const bool byValue = order.column == ResultColumn::ByCount ||
                       order.column == ResultColumn::BySum ||
                       order.column == ResultColumn::ByRevision;
  Statement row = resultConditions(db, filter, frontiers)
                      .query(db,
                             byValue ? "SELECT revision_id FROM latest l CROSS JOIN "
                                       "plain_revisions r ON r.id = revision_id"
                                     : "SELECT revision_id FROM latest l",
                             resultOrder(order), page);
  while (row.next()) {
    Revision latest = revisionById(db, row.take<RevisionId>());
    const ResultState state = stateOf(isFinal(latest.kind), latest.windowKey.window, frontiers);
    visit({std::move(latest), state});
  }
}

void visitResultValues(Database& db, const ResultFilter& filter,
                       const Visitor<ResultValue>& visit) {
  if (filter.asOf) return visitResultValuesAsOf(db, filter, visit);
  const Frontiers frontiers = storedHealth(db).frontiers;
  const bool hasMeasures = !currentPipeline(db).pipeline.measures.empty();
  Statement row =
      resultConditions(db, filter, frontiers)
          .query(db,
                 fmt::format(
                     "SELECT l.window_start, l.window_end, l.key, l.is_final, count, sum{} FROM "
                     "latest l CROSS JOIN plain_revisions r ON r.id = revision_id",
                     hasMeasures ? ", measures" : ""),
                 " ORDER BY l.window_start, l.key");
  for (ResultValue value; row.next(); visit(value)) {
    bool isFinal = false;
    row.read(value.window.from, value.window.to, value.key, isFinal, value.totals.count,
             value.totals.sum);
    value.state = stateOf(isFinal, value.window, frontiers);
    if (hasMeasures) value.totals.measures = unpackMeasures(row.take<std::string_view>());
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
  return db.first<RevisionId>("SELECT id FROM plain_revisions ORDER BY id DESC LIMIT 1");
}

std::optional<std::pair<Window, Window>> outermostWindows(Database& db) {
  const auto windowAt = [&](std::string_view sql) -> std::optional<Window> {
    Statement row = db.query(sql);
    if (!row.next()) return std::nullopt;
    Window window;
    row.read(window.from, window.to);
    return window;
  };
  const auto first = windowAt("SELECT window_start, window_end FROM latest ORDER BY window_start");
  const auto last =
      windowAt("SELECT window_start, window_end FROM latest ORDER BY window_start DESC");
  if (!first || !last) return std::nullopt;
  return std::pair(*first, *last);
}

bool hasResultEndingIn(Database& db, TimeRange ends) {
  const Duration longest = WindowGrid(currentPipeline(db).pipeline.window).longestWindow();
  return ends.from < ends.to && db.first<bool>(
                                    "SELECT 1 FROM latest WHERE window_start > ?1 AND window_start "
                                    "< ?3 AND window_end > ?2 AND window_end <= ?3",
                                    ends.from - longest, ends.from, ends.to);
}

}  // namespace tidemark
