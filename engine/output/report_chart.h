#pragma once

#include <string>
#include <vector>

#include "engine/base/time.h"

namespace tidemark {

struct ReportBar {
  TimeRange span;
  double value = 0;
  std::string figure;  // the value as people read it
};

struct ReportChart {
  std::string title;
  std::string style;  // the class of its bars
  TimeRange span;
  std::vector<ReportBar> bars;
  TimeZone zone;
};

// A figure with an SVG bar chart.
[[nodiscard]] std::string drawReportChart(const ReportChart& chart);

}  // namespace tidemark
