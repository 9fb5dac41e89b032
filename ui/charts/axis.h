#pragma once

#include <QString>
#include <cstdint>
#include <vector>

#include "engine/base/time.h"

// Where a chart's ticks go, and what they say.

namespace tidemark::ui {

enum class Unit : std::uint8_t {
  Count,
  PerSecond,
  PerMinute,
  PerHour,
  Ratio,
  Bytes,
  Milliseconds,
  Amount
};
enum class Scale : std::uint8_t { Linear, Logarithmic };

[[nodiscard]] QString describeValue(double value, Unit unit);

struct Tick {
  double place = 0;  // along the axis, from 0 to 1
  QString label;
};

// An axis that starts and ends on a round value, and holds all of `values`.
class ValueAxis {
 public:
  ValueAxis() = default;
  ValueAxis(const std::vector<double>& values, Unit unit, Scale scale, int mostTicks);

  // From 0 to 1. On a logarithmic axis a zero lies on the floor, which is then labelled 0.
  [[nodiscard]] double placeOf(double value) const;
  [[nodiscard]] const std::vector<Tick>& ticks() const { return ticks_; }

 private:
  void layOutLinear(double lowest, double highest, Unit unit, int mostTicks);
  void layOutLogarithmic(const std::vector<double>& values, Unit unit, int mostTicks);

  Scale scale_ = Scale::Linear;
  double bottom_ = 0;
  double top_ = 1;
  std::vector<Tick> ticks_;
};

// From 0 to 1 inside the range.
[[nodiscard]] double placeOf(Time time, TimeRange range);
// The reverse. A place outside the range is its nearer end.
[[nodiscard]] Time timeAtPlace(double place, TimeRange range);
// At times that are round in `zone`. A midnight is labelled with its date.
[[nodiscard]] std::vector<Tick> timeTicks(TimeRange range, const TimeZone& zone, int mostTicks);

}  // namespace tidemark::ui
