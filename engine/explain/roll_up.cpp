#include "engine/explain/roll_up.h"

#include "engine/api/wording.h"
#include "engine/base/text.h"
#include "engine/base/text_map.h"
#include "engine/explain/distinct_union.h"
#include "engine/store/catalog.h"
#include "engine/store/quarantine/entry_search.h"

namespace tidemark {

namespace {

TimeRange periodAround(Time time, Period period, const TimeZone& zone) {
  using namespace std::chrono;
  const Time local = zone.toLocal(time);
  switch (period) {
    case Period::Hour: {
      const Time start = time - (local - alignDown(local, 1h));
      return {start, start + 1h};
    }
    case Period::Day: return WindowGrid({.size = days(1), .timeZone = zone}).windowOf(time);
    case Period::Week: return WindowGrid({.size = weeks(1), .timeZone = zone}).windowOf(time);
    case Period::Month: {
      const year_month_day date(floor<days>(local));
      const year_month_day first = date.year() / date.month() / 1;
      return {zone.fromLocal(sys_days(first)), zone.fromLocal(sys_days(first + months(1)))};
    }
    case Period::All: break;
  }
  return {};
}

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
  const Frontiers frontiers = storedHealth(db).frontiers;
  const EntryFilter pending{.status = EntryStatus::Pending,
                            .eventTime = WindowGrid(pipeline.window).widen(filter.windows),
                            .key = filter.key};
  visitEntryRows(db, pending, [&](const EntryRow& entry) {
    if (entry.key && keyContains(*entry.key, filter.keyText)) builder.addPending(entry, frontiers);
  });
  return builder.finish();
}

}  // namespace tidemark
