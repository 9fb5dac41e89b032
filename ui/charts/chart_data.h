#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ui/charts/axis.h"
#include "ui/core/cell.h"

namespace tidemark::ui {

// A value that stands for the step of time that starts at `from`.
struct ChartPoint {
  Time from;
  double value = 0;
  std::optional<Decimal> exact;  // of an amount, which `value` only places
  std::optional<Time> to;        // if it stands for more or less than one step
};

// Bars stand on those of the series before them.
enum class Stroke : std::uint8_t { Line, Dashes, Bars, HatchedBars };

struct ChartSeries {
  QString name;
  Tone tone = Tone::Accent;
  std::vector<ChartPoint> points;  // by time; none where nothing is known
  Stroke stroke = Stroke::Line;
  QString summary;  // for the legend while nothing is pointed at; empty: the latest value

  [[nodiscard]] bool isBars() const {
    return stroke == Stroke::Bars || stroke == Stroke::HatchedBars;
  }
};

struct Threshold {
  double value = 0;
  QString label;
  Tone tone = Tone::Warning;
};

// While an alert was firing.
struct ChartBand {
  TimeRange span;
  QString label;
};

struct ChartMark {
  Time at;
  QString label;
};

// All that a chart shows.
struct ChartData {
  Unit unit = Unit::Count;
  Scale scale = Scale::Linear;
  TimeRange range;
  Duration step{};
  std::vector<ChartSeries> series;
  std::vector<Threshold> thresholds;
  std::vector<ChartBand> bands;
  std::vector<ChartMark> marks;
  std::string amountUnit;  // such as EUR

  [[nodiscard]] bool empty() const;
  [[nodiscard]] QString describe(const ChartPoint& point) const;
  // Where a bar starts and ends, on top of those before it. For a line, 0 and the point's value.
  [[nodiscard]] std::pair<double, double> extentOf(const ChartSeries& line,
                                                   const ChartPoint& point) const;
  // Where a point is drawn: in the middle of its step, as far as that is in the range.
  [[nodiscard]] Time middleOf(const ChartPoint& point) const;
  // The point that a cursor at `time` reads, or null in a gap.
  [[nodiscard]] const ChartPoint* pointNear(const ChartSeries& line, Time time) const;
  // The stretches of a series that are drawn as lines. A silence that is much longer than is usual
  // for the series lies between two, so a sparse recording is still a line and an outage a gap.
  [[nodiscard]] std::vector<std::vector<ChartPoint>> runsOf(const ChartSeries& line) const;
  // One row for each step, with a column for each series.
  [[nodiscard]] std::string toCsv() const;
};

}  // namespace tidemark::ui
