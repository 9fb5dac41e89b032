#include "ui/overview/health_report.h"

#include <algorithm>

#include "ui/overview/health_charts.h"

namespace tidemark::ui {
namespace {

constexpr int kMostSamples = 160;
constexpr int kBusiestKeys = 20;
constexpr int kAlertsListed = 50;

// An open end stops where the records do.
TimeRange closedRange(TimeRange range, const Health& health) {
  if (!health.firstClock || !health.clock) return range;
  if (range.from == kDistantPast) range.from = alignDown(*health.firstClock, kSampleSpan);
  if (range.to == kDistantFuture)
    range.to = std::max(*health.clock + Duration(1), range.from + kSampleSpan);
  return range;
}

}  // namespace

HealthReport HealthReport::read(const Client& client, const Status& status, TimeRange range) {
  range = closedRange(range, status.health);
  // The store may have got its first records since `status`, which then cannot close the range.
  const auto timeline = std::make_shared<const Timeline>(
      status.health.clock ? client.timeline(range, kMostSamples) : Timeline());
  HealthReport report{range, timeline, healthCharts(status, range, *timeline),
                      client.busiestKeys(kBusiestKeys), client.alerts({.latest = kAlertsListed})};
  for (const HealthSample& sample : timeline->samples) report.activity += sample.activity;
  std::ranges::sort(report.alerts, {}, [](const Alert& alert) {
    return std::pair(!alert.firing(), alert.firing() ? alert.id : -alert.id);
  });
  return report;
}

}  // namespace tidemark::ui
