#include "ui/charts/axis.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/base/text.h"
#include "ui/core/cell.h"

namespace tidemark::ui {
namespace {

using namespace std::chrono_literals;

constexpr auto kRoundDurations =
    std::to_array<Duration>({1s, 2s, 5s, 10s, 15s, 30s, 1min, 2min, 5min, 10min, 15min, 20min,
                             30min, 1h, 2h, 3h, 6h, 12h, 24h});
constexpr auto kDurationDecades =
    std::to_array<Duration>({0ms, 1ms, 10ms, 100ms, 1s, 10s, 1min, 10min, 1h, 6h});
constexpr double kDayMillis = 86'400'000;

// The least of 1, 2, 5, 10, 20 and so on that is at least `least`.
double roundNumberFrom(double least) {
  const double decade = std::pow(10, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (decade * factor >= least * (1 - 1e-9)) return decade * factor;
  }
  return decade * 10;
}

double roundStepFrom(double least, Unit unit) {
  const bool whole = unit == Unit::Count || unit == Unit::Bytes || unit == Unit::Milliseconds;
  if (whole) least = std::max(least, 1.0);
  if (unit != Unit::Milliseconds || least < 1000) return roundNumberFrom(least);
  for (const Duration step : kRoundDurations) {
    if (static_cast<double>(step.count()) >= least) return static_cast<double>(step.count());
  }
  return roundNumberFrom(least / kDayMillis) * kDayMillis;
}

// The round values of a logarithmic axis, rising.
std::vector<double> decadesOf(Unit unit) {
  std::vector<double> decades;
  if (unit == Unit::Milliseconds) {
    for (const Duration step : kDurationDecades)
      decades.push_back(static_cast<double>(step.count()));
    for (int power = 0; power < 12; ++power) decades.push_back(kDayMillis * std::pow(10, power));
    decades.front() = 0.1;
  } else {
    for (int power = -12; power < 20; ++power) decades.push_back(std::pow(10, power));
  }
  return decades;
}

QString shortNumber(double value) {
  if (value >= 100) return qt(describeCount(std::llround(value)));
  if (value <= 0) return "0";
  const int decimals = std::max(1 - static_cast<int>(std::floor(std::log10(value))), 0);
  QString text = QString::number(value, 'f', decimals);
  while (text.contains('.') && (text.endsWith('0') || text.endsWith('.'))) text.chop(1);
  return text;
}

// Shorter than describeValue(), since a tick is round.
QString tickLabel(double value, Unit unit) {
  using Name = std::pair<double, const char*>;
  const auto inLargest = [value](std::initializer_list<Name> names, bool whole) {
    for (const auto& [size, name] : names) {
      const bool fits = whole ? std::fmod(value, size) == 0 : value >= size;
      if (fits) return shortNumber(value / size) + name;
    }
    return shortNumber(value);
  };
  if (value <= 0) return value == 0 ? "0" : '-' + tickLabel(-value, unit);
  switch (unit) {
    case Unit::Ratio: return shortNumber(value * 100) + '%';
    case Unit::Bytes:
      return inLargest({{1e9, " GB"}, {1e6, " MB"}, {1e3, " kB"}, {1, " B"}}, false);
    case Unit::Milliseconds:
      return inLargest({{kDayMillis, " d"}, {36e5, " h"}, {6e4, " min"}, {1e3, " s"}, {1, " ms"}},
                       true);
    default: return inLargest({{1e12, " T"}, {1e9, " B"}, {1e6, " M"}}, false);
  }
}

// Local times in the range that are multiples of `step`, or the firsts of months if it is long.
std::vector<Time> roundTimes(TimeRange local, Duration step) {
  using std::chrono::months;
  std::vector<Time> times;
  if (step < std::chrono::days(20)) {
    for (Time time = alignDown(local.from, step); time <= local.to; time += step)
      times.push_back(time);
    return times;
  }
  const auto least = static_cast<int>(std::chrono::ceil<months>(step).count());
  const months stride(least <= 3 ? least : (least + 5) / 6 * 6);
  const std::chrono::year_month_day first(std::chrono::floor<std::chrono::days>(local.from));
  for (auto month = first.year() / 1; std::chrono::sys_days(month / 1) <= local.to;
       month += stride) {
    times.emplace_back(std::chrono::sys_days(month / 1));
  }
  return times;
}

}  // namespace

QString describeValue(double value, Unit unit) {
  switch (unit) {
    case Unit::Count: return qt(describeCount(std::llround(value)));
    case Unit::Amount: return tickLabel(value, unit);
    case Unit::PerSecond:
    case Unit::PerMinute:
    case Unit::PerHour: return shortNumber(value);
    case Unit::Ratio: return qt(describeRatio(value));
    case Unit::Bytes: return qt(describeBytes(std::llround(value)));
    case Unit::Milliseconds: return qt(describeDuration(Duration(std::llround(value))));
  }
  return {};
}

ValueAxis::ValueAxis(const std::vector<double>& values, Unit unit, Scale scale, int mostTicks) {
  const double highest = values.empty() ? 0 : std::ranges::max(values);
  const double lowest = values.empty() || scale != Scale::Linear ? 0 : std::ranges::min(values);
  if (highest <= 0 && lowest >= 0) {
    ticks_ = {{0, "0"}};
  } else if (scale == Scale::Linear) {
    layOutLinear(std::min(lowest, 0.0), std::max(highest, 0.0), unit, std::max(mostTicks, 3));
  } else {
    layOutLogarithmic(values, unit, std::max(mostTicks, 3));
  }
}

void ValueAxis::layOutLinear(double lowest, double highest, Unit unit, int mostTicks) {
  const double step = roundStepFrom((highest - lowest) / (mostTicks - 1), unit);
  const int first = static_cast<int>(std::floor(lowest / step));
  const int last = std::max(static_cast<int>(std::ceil(highest / step - 1e-9)), first + 1);
  bottom_ = step * first;
  top_ = step * last;
  for (int tick = first; tick <= last; ++tick) {
    ticks_.push_back({placeOf(step * tick), tickLabel(step * tick, unit)});
  }
}

void ValueAxis::layOutLogarithmic(const std::vector<double>& values, Unit unit, int mostTicks) {
  const double highest = std::ranges::max(values);
  const bool hasZero = std::ranges::min(values) <= 0;
  double lowest = highest;
  for (const double value : values) lowest = value > 0 ? std::min(lowest, value) : lowest;

  const std::vector<double> decades = decadesOf(unit);
  const auto last = std::lower_bound(decades.begin() + 2, decades.end() - 1, highest);
  const auto first = std::upper_bound(decades.begin() + 2, last, lowest) - (hasZero ? 2 : 1);
  scale_ = Scale::Logarithmic;
  bottom_ = *first;
  top_ = *last;
  // The floor and the top are always labelled, and those between as far as they have room.
  const double room = 0.8 / (mostTicks - 1);
  ticks_.push_back({0, hasZero ? "0" : tickLabel(bottom_, unit)});
  for (auto decade = first + 1; decade <= last; ++decade) {
    const double place = placeOf(*decade);
    if (decade == last || (place - ticks_.back().place >= room && 1 - place >= room)) {
      ticks_.push_back({place, tickLabel(*decade, unit)});
    }
  }
}

double ValueAxis::placeOf(double value) const {
  const double held = std::clamp(value, bottom_, top_);
  return scale_ == Scale::Linear ? (held - bottom_) / (top_ - bottom_)
                                 : std::log(held / bottom_) / std::log(top_ / bottom_);
}

double placeOf(Time time, TimeRange range) {
  return static_cast<double>((time - range.from).count()) /
         static_cast<double>(std::max(range.to - range.from, Duration(1)).count());
}

Time timeAtPlace(double place, TimeRange range) {
  return range.from +
         std::chrono::round<Duration>((range.to - range.from) * std::clamp(place, 0.0, 1.0));
}

std::vector<Tick> timeTicks(TimeRange range, const TimeZone& zone, int mostTicks) {
  // Counting months wraps round past the year 32767, and so would never reach an open end.
  constexpr TimeRange kCalendar{std::chrono::sys_days(std::chrono::year(-1000) / 1 / 1),
                                std::chrono::sys_days(std::chrono::year(12000) / 1 / 1)};
  if (!kCalendar.contains(range.from) || !kCalendar.contains(range.to)) return {};
  const Duration least = std::max<Duration>((range.to - range.from) / std::max(mostTicks, 3), 1s);
  const Duration step(
      std::llround(roundStepFrom(static_cast<double>(least.count()), Unit::Milliseconds)));
  std::vector<Tick> ticks;
  for (const Time local : roundTimes({zone.toLocal(range.from), zone.toLocal(range.to)}, step)) {
    const Time time = zone.fromLocal(local);
    if (time < range.from || time > range.to) continue;
    const char* pattern = step < 1min ? "%H:%M:%S" : "%H:%M";
    if (alignDown(local, 24h) == local) pattern = step < std::chrono::days(20) ? "%e %b" : "%b %Y";
    ticks.push_back({placeOf(time, range), qt(TimeZone().format(pattern, local)).trimmed()});
  }
  return ticks;
}

}  // namespace tidemark::ui
