#include "engine/api/roll_up.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "engine/domain/units.h"

#include "engine/domain/window_grid.h"

namespace tidemark {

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

Pipeline RollUps::describedBy(Pipeline pipeline) const {
  const std::vector<std::string> all = std::exchange(pipeline.fields.keys, {});
  for (const std::size_t field : keyFields) pipeline.fields.keys.push_back(all.at(field));
  return pipeline;
}

void RollUps::sort(Order<ResultColumn> order) {
  std::ranges::sort(rows, {}, &RollUp::windowKey);
  const auto by = [this](const auto& value) { std::ranges::stable_sort(rows, {}, value); };
  if (order.column == ResultColumn::ByKey)
    by([](const RollUp& row) { return std::string_view(row.windowKey.key); });
  if (order.column == ResultColumn::ByCount) by([](const RollUp& row) { return row.totals.count; });
  if (order.column == ResultColumn::BySum) by([](const RollUp& row) { return row.totals.sum; });
  if (order.descending) std::ranges::reverse(rows);
}

std::vector<std::size_t> RollUpRequest::keptFields(const Pipeline& pipeline) const {
  std::vector<std::size_t> kept(pipeline.fields.keys.size());
  std::iota(kept.begin(), kept.end(), 0);
  if (!groupBy) return kept;
  std::erase_if(kept, [&, unit = Units(pipeline).field()](std::size_t field) {
    return field != unit && std::ranges::count(*groupBy, field) == 0;
  });
  return kept;
}

}  // namespace tidemark
