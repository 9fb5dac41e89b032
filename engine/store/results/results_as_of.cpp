#include "engine/store/results/results_as_of.h"

#include <algorithm>

#include "engine/store/catalog.h"
#include "engine/store/sample_table.h"

namespace tidemark {
namespace {

struct Earlier {
  WindowKey windowKey;
  RevisionId id = 0;
  ResultState state = ResultState::Provisional;
  bool isLatest = false;
};

// No window that begins later can have had an event by that time.
Time latestStartAt(Database& db, Time clock) {
  Duration ahead{};
  for (std::int64_t version = currentPipeline(db).version; version > 0; --version)
    ahead = std::max(ahead, pipelineOfVersion(db, version).watermark.maxFuture);
  return clock + ahead;
}

// By window, then key.
std::vector<Earlier> findEarlier(Database& db, ResultFilter filter) {
  const RevisionId last = lastRevisionBy(db, *filter.asOf);
  const Frontiers frontiers = frontiersAsOf(db, *filter.asOf);
  const Time latestStart = latestStartAt(db, *filter.asOf);
  std::vector<Earlier> found;
  visitLatestIds(db, filter, last, [&](const WindowKey& windowKey, RevisionId latest) {
    if (windowKey.window.from > latestStart) return;
    RevisionId id = latest;
    while (id > last) {
      const auto previous =
          db.first<RevisionId>("SELECT previous FROM plain_revisions WHERE id = ?", id);
      if (std::exchange(id, previous) <= previous) db.failDamaged("its revisions are out of order");
    }
    if (id == 0) return;
    const auto kind = db.first<RevisionKind>("SELECT kind FROM plain_revisions WHERE id = ?", id);
    const ResultState state = stateOf(isFinal(kind), windowKey.window, frontiers);
    if (kind != RevisionKind::Retraction &&
        (filter.states.empty() || std::ranges::count(filter.states, state) > 0))
      found.push_back({windowKey, id, state, id == latest});
  });
  const auto place = [](const Earlier& one) {
    return std::tie(one.windowKey.window.from, one.windowKey.key);
  };
  if (!std::ranges::is_sorted(found, {}, place)) std::ranges::sort(found, {}, place);
  return found;
}

bool comesBefore(const Revision& a, const Revision& b, ResultColumn column) {
  switch (column) {
    case ResultColumn::ByKey: return a.windowKey.key < b.windowKey.key;
    case ResultColumn::ByCount: return a.totals.count < b.totals.count;
    case ResultColumn::BySum: return a.totals.sum < b.totals.sum;
    case ResultColumn::ByRevision: return a.number < b.number;
    default: return a.id < b.id;
  }
}

}  // namespace

Frontiers frontiersAsOf(Database& db, Time clock) {
  const Health health = storedHealth(db);
  Frontiers frontiers = health.frontiers;
  if (clock >= health.clock) return frontiers;
  const Pipeline pipeline = currentPipeline(db).pipeline;
  // The watermark is not stored with each revision, but the sample of that time has its lag.
  Duration lag = pipeline.watermark.outOfOrderness;
  visitSamples(db, {alignDown(clock, kSampleSpan), clock + Duration(1)},
               [&](const HealthSample& sample) { lag = sample.watermarkLag.value_or(lag); });
  frontiers.closed = std::min(frontiers.closed, clock - lag - pipeline.lateness.allowed);
  frontiers.cutoff = std::min(frontiers.cutoff, clock - lag - pipeline.lateness.cutoff);
  frontiers.expired = kDistantPast;
  return frontiers;
}

std::int64_t countResultsAsOf(Database& db, const ResultFilter& filter) {
  return std::ssize(findEarlier(db, filter));
}

void visitResultsAsOf(Database& db, const ResultFilter& filter, Order<ResultColumn> order,
                      Page page, const Visitor<Result>& visit) {
  std::vector<Earlier> found = findEarlier(db, filter);
  const auto visitPage = [&](auto& rows, const auto& resultOf) {
    if (order.descending) std::ranges::reverse(rows);
    for (auto at = page.offset;
         at < std::ssize(rows) && (page.limit < 0 || at - page.offset < page.limit); ++at)
      visit(resultOf(rows[at]));
  };
  const auto read = [&](const Earlier& one) { return Result{revisionById(db, one.id), one.state}; };
  if (order.column == ResultColumn::ByWindow) return visitPage(found, read);
  std::vector<Result> results(found.size());
  std::ranges::transform(found, results.begin(), read);
  std::ranges::stable_sort(results, [&](const Result& a, const Result& b) {
    return comesBefore(a.latest, b.latest, order.column);
  });
  visitPage(results, std::identity());
}

void visitResultValuesAsOf(Database& db, const ResultFilter& filter,
                           const Visitor<ResultValue>& visit) {
  for (const Earlier& one : findEarlier(db, filter)) {
    ResultValue value{one.windowKey.window, one.windowKey.key, one.state, {}, one.isLatest};
    Statement row =
        db.query("SELECT count, sum, measures FROM plain_revisions WHERE id = ?", one.id);
    row.next();
    row.read(value.totals.count, value.totals.sum);
    value.totals.measures = unpackMeasures(row.take<std::string_view>());
    visit(value);
  }
}

}  // namespace tidemark
