#include "ui/models/health_report.h"

#include <algorithm>

#include "engine/model/text.h"
#include "engine/report/diagnosis.h"
#include "ui/models/health_charts.h"
#include "ui/models/rate_meter.h"

namespace tidemark::ui {
namespace {

constexpr int kMostSamples = 160;
constexpr int kBusiestKeys = 20;
constexpr std::string_view kUnknown = "–";

Figure figureOf(const char* title, std::string_view value, const std::string& detail) {
  return {title, qt(value), Tone::Text, qt(detail)};
}

Figure lagFigure(const Status& status) {
  constexpr const char* kTitle = "Watermark lag";
  const std::optional<Duration> lag = status.health.watermarkLag();
  if (!lag) return figureOf(kTitle, kUnknown, "No watermark yet");
  const std::string value = describeDuration(*lag);
  if (status.run.inputEnded) return figureOf(kTitle, value, "When the input ended");
  const Duration limit = lagLimit(status.pipeline);
  const std::string ending = " the " + describeDuration(limit) + " limit";
  if (*lag <= limit) return figureOf(kTitle, value, "Within" + ending);
  return {kTitle, qt(value), Tone::Warning, qt("▲ Over" + ending)};
}

Figure latenessFigure(const Histogram& lateness) {
  constexpr const char* kTitle = "Lateness p99";
  if (lateness.empty()) return figureOf(kTitle, kUnknown, "No events in this range");
  const auto at = [&](double percent) { return describeDuration(lateness.percentile(percent)); };
  return figureOf(kTitle, at(99), "p50 " + at(50) + ", p95 " + at(95));
}

// Entries that were applied later are known only for the whole store.
Figure ratioFigure(const Health& health, const FateCounts& fates) {
  constexpr const char* kTitle = "Correction ratio";
  if (fates.events() == 0) return figureOf(kTitle, kUnknown, "No events in this range");
  const bool whole = fates.events() >= health.activity.fates.events();
  return figureOf(kTitle, describeRatio(fates.correctionRatio()),
                  (whole ? "Drop " + describeRatio(health.dropRatio())
                         : "Held " + describeRatio(fates.quarantineRatio())) +
                      ", duplicate " + describeRatio(fates.duplicateRatio()));
}

Figure stateFigure(const Health& health, const Timeline& timeline) {
  std::int64_t peak = health.stateBytes;
  for (const HealthSample& sample : timeline.samples) peak = std::max(peak, sample.stateBytes);
  return figureOf("State size", describeBytes(health.stateBytes),
                  countOf(health.openWindows, "window") + ", peak " + describeBytes(peak));
}

Figure throughputFigure(const Health& health, const FateCounts& fates, TimeRange range) {
  constexpr const char* kTitle = "Throughput";
  if (fates.read() == 0) return figureOf(kTitle, kUnknown, "No records in this range");
  const QString rate = RateMeter(health).describe(fates.read(), range);
  return figureOf(kTitle, rate.toStdString(), "Mean of " + countOf(fates.read(), "record"));
}

Figure backlogFigure(const Status& status) {
  const Backlog& backlog = status.health.backlog;
  std::string detail = "Nothing is waiting";
  if (backlog.totals.count > 0 && backlog.oldestArrival && status.health.clock) {
    const std::string age = describeDuration(*status.health.clock - *backlog.oldestArrival);
    detail = status.pipeline.hasAmounts() ? describeAmount(backlog.totals.sum) + ", oldest " + age
                                          : "Oldest " + age;
  }
  return figureOf("Recompute backlog", countOf(backlog.totals.count, "event"), detail);
}

Cell stateOf(const PartitionRow& row, const Status& status) {
  if (row.health.idle) return {"Idle", Tone::Muted, Shape::Ring, Tone::Muted};
  if (status.run.inputEnded) return {"Ended", Tone::Muted, Shape::Square, Tone::Muted};
  if (row.lag > lagLimit(status.pipeline)) {
    return {row.health.holdsWatermark ? "Holds the watermark" : "Behind", Tone::Warning,
            Shape::Triangle, Tone::Warning};
  }
  if (status.engine == EngineState::Stopped) {
    return {"Not being read", Tone::Muted, Shape::Square, Tone::Muted};
  }
  return {"Keeping up", Tone::Muted, Shape::Dot, Tone::Good};
}

void extend(std::vector<TimeRange>& stretches, TimeRange span) {
  if (stretches.empty() || stretches.back().to < span.from) stretches.push_back(span);
  stretches.back().to = span.to;
}

PartitionRow partitionRow(std::size_t index, const Status& status, TimeRange range,
                          const Timeline& timeline) {
  PartitionRow row{.health = status.health.partitions[index]};
  const Time clock = status.health.clock.value_or(row.health.lastHeard);
  const Duration limit = lagLimit(status.pipeline);
  row.watermark = row.health.reached - status.pipeline.watermark.outOfOrderness;
  row.lag = clock - row.watermark;
  row.silence = std::chrono::floor<std::chrono::seconds>(clock - row.health.lastHeard);
  row.state = stateOf(row, status);
  std::int64_t records = 0;
  for (const HealthSample& sample : timeline.samples) {
    if (index >= sample.partitions.size()) continue;
    const PartitionSample& then = sample.partitions[index];
    records += then.records;
    if (then.idle || then.lag > limit) extend(then.idle ? row.idle : row.overLimit, sample.span);
  }
  row.rate = RateMeter(status.health).describe(records, range);
  return row;
}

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
  if (!status.health.clock) return of(status, range, {});
  range = closedRange(range, status.health);
  HealthReport report = of(status, range, client.timeline(range, kMostSamples));
  report.busiestKeys = client.busiestKeys(kBusiestKeys);
  return report;
}

HealthReport HealthReport::of(const Status& status, TimeRange range, const Timeline& timeline) {
  const Health& health = status.health;
  HealthReport report{.range = range, .charts = healthCharts(status, range, timeline)};
  for (const HealthSample& sample : timeline.samples) report.activity += sample.activity;
  report.figures = {lagFigure(status),
                    latenessFigure(report.activity.lateness),
                    ratioFigure(health, report.activity.fates),
                    stateFigure(health, timeline),
                    throughputFigure(health, report.activity.fates, range),
                    backlogFigure(status)};
  for (std::size_t index = 0; index < health.partitions.size(); ++index) {
    report.partitions.push_back(partitionRow(index, status, range, timeline));
  }
  // Those that always kept up stay in the order of their names, so that rows do not jump about.
  std::ranges::sort(report.partitions, {}, [](const PartitionRow& row) {
    const bool behind = row.state.tone == Tone::Warning;
    Duration overLimit{};
    for (const TimeRange& span : row.overLimit) overLimit += span.to - span.from;
    return std::tuple(behind ? -row.lag : Duration(), -overLimit, !row.health.idle,
                      row.health.name.size(), row.health.name);
  });
  return report;
}

}  // namespace tidemark::ui
