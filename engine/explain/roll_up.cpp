#include "engine/explain/roll_up.h"

#include "engine/api/wording.h"
#include "engine/base/text.h"
#include "engine/base/text_map.h"
#include "engine/explain/distinct_union.h"
#include "engine/store/audit_table.h"
#include "engine/store/catalog.h"
#include "engine/store/quarantine/entry_search.h"
#include "engine/store/results/results_as_of.h"

namespace tidemark {

namespace {

class RollUpBuilder {
 public:
  RollUpBuilder(Database& db, const RollUpRequest& request, const Pipeline& pipeline)
      : request_(request),
        distinctIds_(distinctIdsOf(pipeline)),
        union_(db, pipeline),
        found_{request.keptFields(pipeline)} {}

  // They come by window.
  void addResult(const ResultValue& result) {
    if (result.window != lastWindow_) enterWindow(result.window);
    const auto [known, isNew] = rowOfKey_.try_emplace(result.key);
    if (isNew) known->second = &rowOf(period_, result.key);
    Row& row = *known->second;
    row.state = std::min(row.state, result.state);
    row.totals += result.totals;
    row.values.resize(distinctIds_.size());
    for (std::size_t at = 0; at < distinctIds_.size() && row.hasDistinctCounts; ++at) {
      row.hasDistinctCounts = union_.add(result, distinctIds_[at], row.values[at]);
    }
  }

  void addPending(const EntryRow& entry, const Frontiers& frontiers) {
    // A conflict is a copy of an event that has its place already.
    if (!entry.key || !entry.window || entry.reason == Reason::Conflict) return;
    if (entry.window != lastWindow_) enterWindow(*entry.window);
    Row& row = rowOf(period_, *entry.key);
    row.pending += entry.totals();
    if (row.totals.count > 0) return;
    const Stage stage = frontiers.stageOf(*entry.window);
    row.state = std::min(row.state, stage < Stage::Closed    ? ResultState::Provisional
                                    : stage == Stage::Closed ? ResultState::Final
                                                             : ResultState::Settled);
  }

  RollUps finish() {
    leavePeriod();
    const std::vector<ResultState>& states = request_.filter.states;
    for (auto& [windowKey, row] : rows_) {
      if (!states.empty() && std::ranges::count(states, row.state) == 0) continue;
      row.windowKey = {request_.every == Period::All ? covered_ : windowKey.window, windowKey.key};
      found_.rows.push_back(row);
    }
    return std::move(found_);
  }

 private:
  struct Row : RollUp {
    std::vector<DistinctUnion::Values> values;  // while its period's results are being added
  };

  void enterWindow(Window window) {
    lastWindow_ = window;
    covered_ = {std::min(covered_.from, window.from), std::max(covered_.to, window.to)};
    if (!period_.contains(window.from)) {
      leavePeriod();
      period_ = periodAround(window.from, request_.every, request_.zone);
    }
    if (window.to <= period_.to) return;
    throw UsageError(
        "The window {} UTC lies in more than one {} of {}, so it cannot be given to one. Choose a "
        "longer period, or another zone.",
        describeRange(window), nameOf(request_.every), printable(request_.zone.name()));
  }

  void leavePeriod() {
    for (const auto& [key, row] : std::exchange(rowOfKey_, {})) {
      const std::vector<DistinctUnion::Values> values = std::exchange(row->values, {});
      for (std::size_t at = 0; at < values.size(); ++at)
        row->totals.setDistinctCount(distinctIds_[at], std::ssize(values[at]));
    }
  }

  Row& rowOf(TimeRange period, std::string_view key) {
    const std::vector<std::string> parts = keyParts(key);
    std::vector<std::string> kept;
    kept.reserve(found_.keyFields.size());
    for (const std::size_t field : found_.keyFields) kept.push_back(parts.at(field));
    return rows_[{period, makeKey(kept)}];
  }

  const RollUpRequest& request_;
  std::vector<DistinctId> distinctIds_;
  DistinctUnion union_;
  RollUps found_;
  std::map<WindowKey, Row> rows_;
  Window lastWindow_;
  Window covered_{kDistantFuture, kDistantPast};
  TimeRange period_{Time(), Time()};
  TextMap<Row*> rowOfKey_;  // in that period
};

// Whether each entry was pending at that time, going by what the last decision that named it did to
// most of its entries. That is needed only for those that have been decided again since.
std::vector<bool> pendingByAudit(Database& db, Time clock, AuditId& lastDecision) {
  std::vector<bool> pending(lastEntryId(db) + 1, true);
  visitAudit(db, {}, {}, [&](const AuditRecord& record) {
    if (record.clock > clock) return;
    lastDecision = record.id;
    const Effect& effect = record.effect;
    const bool reopens =
        effect.reopened.count + effect.heldCount() > effect.applied.count + effect.rejected.count;
    for (const auto& [first, last] : parseIdRanges(record.entries))
      std::fill(pending.begin() + first, pending.begin() + last + 1, reopens);
  });
  return pending;
}

void visitPendingAsOf(Database& db, EntryFilter filter, std::optional<Time> clock,
                      const Visitor<EntryRow>& visit) {
  if (!clock) {
    filter.status = EntryStatus::Pending;
    return visitEntryRows(db, filter, visit);
  }
  AuditId lastDecision = 0;
  const std::vector<bool> wasPending = pendingByAudit(db, *clock, lastDecision);
  filter.arrival.to = *clock + Duration(1);
  visitEntryRows(db, filter, [&](const EntryRow& row) {
    if (row.decision > lastDecision ? wasPending[row.id] : row.status == EntryStatus::Pending)
      visit(row);
  });
}

}  // namespace

RollUps rollUp(Database& db, const RollUpRequest& request) {
  const Pipeline pipeline = currentPipeline(db).pipeline;
  if (pipeline.window.type != WindowType::Tumbling) {
    throw UsageError("Only tumbling windows can be rolled up, and this store's type is {}.",
                     nameOf(pipeline.window.type));
  }
  ResultFilter filter = request.filter;
  filter.states.clear();
  if (TimeRange& range = filter.windows; request.every != Period::All) {
    if (range.from > kDistantPast)
      range.from = periodAround(range.from, request.every, request.zone).from;
    if (range.to < kDistantFuture)
      range.to = periodAround(range.to - Duration(1), request.every, request.zone).to;
  }
  RollUpBuilder builder(db, request, pipeline);
  visitResultValues(db, filter, [&](const ResultValue& result) { builder.addResult(result); });
  const Frontiers frontiers = frontiersAsOf(db, filter.asOf.value_or(kDistantFuture));
  const EntryFilter pending{.eventTime = WindowGrid(pipeline.window).widen(filter.windows),
                            .key = filter.key};
  visitPendingAsOf(db, pending, filter.asOf, [&](const EntryRow& entry) {
    if (entry.key && keyContains(*entry.key, filter.keyText)) builder.addPending(entry, frontiers);
  });
  return builder.finish();
}

}  // namespace tidemark
