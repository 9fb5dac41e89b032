#include "ui/models/health_report.h"

#include <algorithm>

#include "engine/model/text.h"
#include "engine/report/alert_wording.h"
#include "engine/report/engine_wording.h"
#include "ui/models/health_charts.h"
#include "ui/models/rate_meter.h"

namespace tidemark::ui {
namespace {

constexpr int kMostSamples = 160;
constexpr int kBusiestKeys = 20;
constexpr int kAlertsListed = 50;
constexpr std::string_view kUnknown = "–";

Figure figureOf(const char* title, std::string_view value, const std::string& detail) {
  return {title, qt(value), Tone::Text, qt(detail)};
}

// While its alert fires, a figure says so in words.
Figure flagged(Figure figure, const Status& status, std::initializer_list<AlertKind> kinds) {
  for (const Alert& alert : status.alerts) {
    if (alert.recovering || std::ranges::count(kinds, alert.kind) == 0) continue;
    const std::string limit = describeAlertValue(alert.kind, alert.limit);
    const bool own = alert.kind != AlertKind::DropRatio;
    figure.alarming = true;
    if (own) figure.tone = Tone::Warning;
    figure.detail = qt(own ? "▲ Over the " + limit + " limit" : "▲ Drops are over " + limit);
  }
  return figure;
}

// The engine's last figures are not the present's.
const char* whyNotCurrent(const Status& status) {
  if (status.run.inputEnded) return "When the input ended";
  if (status.engine == EngineState::Stopped) return "When the engine stopped";
  if (status.run.isStale(status.readAt)) return "When it last responded";
  return status.engine == EngineState::Disconnected ? "When Kafka was lost" : nullptr;
}

Figure lagFigure(const Status& status) {
  constexpr const char* kTitle = "Watermark lag";
  const std::optional<Duration> lag = status.health.watermarkLag();
  if (!lag) return figureOf(kTitle, kUnknown, "No watermark yet");
  const std::string value = describeDuration(*lag);
  if (const char* when = whyNotCurrent(status)) return figureOf(kTitle, value, when);
  if (status.engine == EngineState::Quiet && !status.run.topic)
    return figureOf(kTitle, value, "At the last record");
  const Duration limit = lagLimit(status.pipeline);
  const std::string ending = " the " + describeDuration(limit) + " limit";
  if (*lag <= limit) return figureOf(kTitle, value, "Within" + ending);
  return {kTitle, qt(value), Tone::Warning, qt("▲ Over" + ending), true};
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
                  "Drop " + describeRatio(whole ? health.dropRatio() : fates.quarantineRatio()) +
                      ", duplicate " + describeRatio(fates.duplicateRatio()));
}

Figure stateFigure(const Health& health, const Timeline& timeline) {
  std::int64_t peak = health.stateBytes;
  for (const HealthSample& sample : timeline.samples) peak = std::max(peak, sample.stateBytes);
  return figureOf("State size", describeBytes(health.stateBytes),
                  countOf(health.openWindows, "window") + ", peak " + describeBytes(peak));
}

constexpr const char* kThroughput = "Throughput";

Figure meanThroughputFigure(const Health& health, const FateCounts& fates, TimeRange range) {
  if (fates.read() == 0) return figureOf(kThroughput, kUnknown, "No records in this range");
  const QString rate = RateMeter(health).describe(fates.read(), range);
  return figureOf(kThroughput, rate.toStdString(), "Mean of " + countOf(fates.read(), "record"));
}

Figure presentThroughputFigure(const Status& status) {
  if (whyNotCurrent(status) != nullptr)
    return figureOf(kThroughput, kUnknown, "Nothing is being read");
  if (status.engine == EngineState::Quiet)
    return figureOf(kThroughput, kUnknown, "Nothing is arriving");
  Figure figure =
      meanThroughputFigure(status.health, status.recent.activity.fates, status.recent.span);
  const std::vector<PartitionHealth>& partitions = status.health.partitions;
  if (const std::optional<TopicReport>& topic = status.run.topic) {
    figure.detail =
        qt(topic->lagRecords() == 0 ? "No consumer lag"
                                    : "Lag " + describeCount(topic->lagRecords()) + ", oldest " +
                                          describeDuration(topic->lagAge()));
  } else if (partitions.size() > 1) {
    const std::int64_t sending = std::ranges::count(partitions, false, &PartitionHealth::idle);
    figure.detail = qt(describeCount(sending) + " of " +
                       countOf(std::ssize(partitions), "partition") + " sending");
  }
  return figure;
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
  const PartitionLag* unread = consumerLagOf(status, row.health.name);
  const bool reading = whyNotCurrent(status) == nullptr;
  if (reading && unread != nullptr && unread->blocked && unread->age >= kNoticeableLag) {
    return {"Open transaction", Tone::Warning, Shape::Square, Tone::Warning};
  }
  if (row.health.idle) return {"Idle", Tone::Muted, Shape::Ring, Tone::Muted};
  if (status.run.inputEnded) return {"Ended", Tone::Muted, Shape::Square, Tone::Muted};
  if (row.lag > lagLimit(status.pipeline)) {
    return {row.health.holdsWatermark ? "Holds the watermark" : "Behind", Tone::Warning,
            Shape::Triangle, Tone::Warning};
  }
  if (!reading) return {"Not being read", Tone::Muted, Shape::Square, Tone::Muted};
  if (status.engine == EngineState::Quiet)
    return {"Silent", Tone::Muted, Shape::Ring, Tone::Warning};
  if (unread != nullptr && unread->age >= kNoticeableLag) {
    return {"Catching up", Tone::Muted, Shape::Ring, Tone::Warning};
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
  if (const PartitionLag* lag = consumerLagOf(status, row.health.name)) row.unread = lag->records();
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
  range = closedRange(range, status.health);
  // The store may have got its first records since `status`, which then cannot close the range.
  HealthReport report =
      of(status, range, status.health.clock ? client.timeline(range, kMostSamples) : Timeline());
  report.busiestKeys = client.busiestKeys(kBusiestKeys);
  report.alerts = client.alerts({.latest = kAlertsListed});
  std::ranges::sort(report.alerts, {}, [](const Alert& alert) {
    return std::pair(!alert.firing(), alert.firing() ? alert.id : -alert.id);
  });
  return report;
}

HealthReport HealthReport::of(const Status& status, TimeRange range, const Timeline& timeline) {
  const Health& health = status.health;
  HealthReport report{.range = range, .charts = healthCharts(status, range, timeline)};
  for (const HealthSample& sample : timeline.samples) report.activity += sample.activity;
  const bool present = health.clock && range.to > *health.clock && !status.run.inputEnded;
  const Activity& shown = present ? status.recent.activity : report.activity;
  const auto flag = [&](Figure figure, std::initializer_list<AlertKind> kinds) {
    return present ? flagged(std::move(figure), status, kinds) : figure;
  };
  report.figures = {
      lagFigure(status),
      flag(latenessFigure(shown.lateness), {AlertKind::LatenessP99}),
      flag(ratioFigure(health, shown.fates), {AlertKind::DropRatio, AlertKind::CorrectionRatio}),
      flagged(stateFigure(health, timeline), status, {AlertKind::StateSize}),
      present ? presentThroughputFigure(status) : meanThroughputFigure(health, shown.fates, range),
      flagged(backlogFigure(status), status, {AlertKind::RecomputeBacklog})};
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
