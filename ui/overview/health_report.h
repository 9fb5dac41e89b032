#pragma once

#include <array>
#include <memory>
#include <vector>

#include "engine/api/client.h"
#include "ui/charts/chart_data.h"

namespace tidemark::ui {

struct HealthChart {
  QString title;
  QString note;         // what it measures, and on which clock
  QString explanation;  // the same at length
  ChartData data;
};

// A pipeline's health over a stretch of the clock, as the Overview shows it.
struct HealthReport {
  static constexpr std::size_t kCharts = 6;

  TimeRange range;  // with both ends known, once there is a record
  std::shared_ptr<const Timeline> timeline;
  std::array<HealthChart, kCharts> charts;
  std::vector<KeyLoad> busiestKeys;
  std::vector<Alert> alerts;  // those that are firing, and then the latest
  Activity activity;          // in the range

  // Blocks.
  [[nodiscard]] static HealthReport read(const Client& client, const Status& status,
                                         TimeRange range);
};

}  // namespace tidemark::ui
