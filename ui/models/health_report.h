#pragma once

#include <array>
#include <vector>

#include "engine/runtime/client.h"
#include "ui/models/chart_data.h"

namespace tidemark::ui {

struct Figure {
  QString title;
  QString value;
  Tone tone = Tone::Text;
  QString detail;
  bool alarming = false;  // the detail is a warning
};

struct HealthChart {
  QString title;
  QString note;         // what it measures, and on which clock
  QString explanation;  // the same at length
  ChartData data;
};

struct PartitionRow {
  PartitionHealth health;
  Cell state;
  Time watermark;
  Duration lag{};
  Duration silence{};
  QString rate;
  std::optional<std::int64_t> unread;  // of a topic
  std::vector<TimeRange> overLimit;
  std::vector<TimeRange> idle;
};

// A pipeline's health over a stretch of the clock, as the Overview shows it.
struct HealthReport {
  static constexpr std::size_t kFigures = 6;
  static constexpr std::size_t kCharts = 6;

  TimeRange range;  // with both ends known, once there is a record
  std::array<Figure, kFigures> figures;
  std::array<HealthChart, kCharts> charts;
  std::vector<PartitionRow> partitions;  // worst first
  std::vector<KeyLoad> busiestKeys;
  std::vector<Alert> alerts;  // those that are firing, and then the latest
  Activity activity;          // in the range

  // Blocks.
  [[nodiscard]] static HealthReport read(const Client& client, const Status& status,
                                         TimeRange range);
  // The figures are those of the last minutes if the range reaches the present of a run that has
  // not ended, and otherwise those of the range.
  [[nodiscard]] static HealthReport of(const Status& status, TimeRange range,
                                       const Timeline& timeline);
};

}  // namespace tidemark::ui
