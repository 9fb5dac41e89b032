#include "ui/charts/chart_data.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "engine/base/text.h"
#include "engine/domain/units.h"

namespace tidemark::ui {
namespace {

const char* csvUnitOf(Unit unit) {
  switch (unit) {
    case Unit::Count: return "count";
    case Unit::PerSecond: return "per second";
    case Unit::PerMinute: return "per minute";
    case Unit::PerHour: return "per hour";
    case Unit::Ratio: return "ratio";
    case Unit::Bytes: return "bytes";
    case Unit::Milliseconds: return "ms";
    case Unit::Amount: return "amount";
  }
  return "";
}

Duration usualSpacing(const std::vector<ChartPoint>& points) {
  std::vector<Duration> spacings;
  for (std::size_t next = 1; next < points.size(); ++next) {
    spacings.push_back(points[next].from - points[next - 1].from);
  }
  std::ranges::sort(spacings);
  return spacings.empty() ? Duration() : spacings[(spacings.size() - 1) / 2];
}

}  // namespace

bool ChartData::empty() const {
  return std::ranges::all_of(series, [](const ChartSeries& line) { return line.points.empty(); });
}

QString ChartData::describe(const ChartPoint& point) const {
  return point.exact ? qt(withUnit(describeAmount(*point.exact), amountUnit))
                     : describeValue(point.value, unit);
}

std::pair<double, double> ChartData::extentOf(const ChartSeries& line,
                                              const ChartPoint& point) const {
  double base = 0;
  for (const ChartSeries* below = series.data(); line.isBars() && below != &line; ++below) {
    const auto same = std::ranges::lower_bound(below->points, point.from, {}, &ChartPoint::from);
    if (below->isBars() && same != below->points.end() && same->from == point.from)
      base += same->value;
  }
  return {base, base + point.value};
}

Time ChartData::middleOf(const ChartPoint& point) const {
  return std::clamp(point.from + step / 2, range.from, range.to);
}

const ChartPoint* ChartData::pointNear(const ChartSeries& line, Time time) const {
  const auto distance = [&](const ChartPoint& point) { return abs(middleOf(point) - time); };
  const auto nearest = std::ranges::min_element(line.points, {}, distance);
  const Duration reach = line.isBars() ? step / 2 : std::max(step, (range.to - range.from) / 100);
  return nearest != line.points.end() && distance(*nearest) <= reach ? &*nearest : nullptr;
}

std::vector<std::vector<ChartPoint>> ChartData::runsOf(const ChartSeries& line) const {
  const Duration longest =
      std::max(step, std::min(3 * usualSpacing(line.points), (range.to - range.from) / 10));
  std::vector<std::vector<ChartPoint>> runs;
  for (const ChartPoint& point : line.points) {
    if (runs.empty() || point.from - runs.back().back().from > longest) runs.emplace_back();
    runs.back().push_back(point);
  }
  return runs;
}

std::string ChartData::toCsv() const {
  std::string csv = "from,to";
  std::map<TimeRange, std::vector<std::string>> rows;
  for (std::size_t column = 0; column < series.size(); ++column) {
    QString name = series[column].name + " (" + qt(withUnit(csvUnitOf(unit), amountUnit)) + ')';
    csv += ",\"" + name.replace('"', "\"\"").toStdString() + '"';
    for (const ChartPoint& point : series[column].points) {
      const TimeRange span{point.from, point.to.value_or(point.from + step)};
      rows.try_emplace(span, series.size()).first->second[column] =
          point.exact ? point.exact->toString() : fmt::format("{}", point.value);
    }
  }
  for (const auto& [span, values] : rows) {
    csv += '\n' + formatIso(span.from) + ',' + formatIso(span.to);
    for (const std::string& value : values) csv += ',' + value;
  }
  return csv + '\n';
}

}  // namespace tidemark::ui
