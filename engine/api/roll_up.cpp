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

bool comesBefore(const RollUp& a, const RollUp& b, Order<ResultColumn> order) {
  const auto rank = [column = order.column](const RollUp& row) {
    return std::tuple<std::string_view, std::int64_t, Decimal, const WindowKey&>(
        column == ResultColumn::ByKey ? std::string_view(row.windowKey.key) : "",
        column == ResultColumn::ByCount ? row.totals.count : 0,
        column == ResultColumn::BySum ? row.totals.sum : Decimal(), row.windowKey);
  };
  return order.descending ? rank(b) < rank(a) : rank(a) < rank(b);
}

void RollUps::sort(Order<ResultColumn> order) {
  std::ranges::sort(rows,
                    [&](const RollUp& a, const RollUp& b) { return comesBefore(a, b, order); });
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
