#include "ui/overview/health_figures.h"

#include <algorithm>
#include <cmath>

#include "engine/base/text.h"
#include "engine/health/alert_wording.h"
#include "engine/health/engine_wording.h"
#include "ui/overview/rate_meter.h"

namespace tidemark::ui {

namespace {

using namespace std::chrono_literals;

constexpr std::string_view kUnknown = "–";

// What arrived in the span that the figures are of.
struct Span {
  QString name;
  TimeRange clock;
  Activity activity;
  std::vector<std::int64_t> recordsByPartition;
  bool isPresent = false;

  void add(const std::vector<HealthSample>& samples) {
    for (const HealthSample& sample : samples) {
      activity += sample.activity;
      recordsByPartition.resize(std::max(recordsByPartition.size(), sample.partitions.size()));
      for (std::size_t at = 0; at < sample.partitions.size(); ++at)
        recordsByPartition[at] += sample.partitions[at].records;
    }
  }
};

// A thin stream needs a longer span to have enough records in it.
Span presentSpan(const Client& client, const Status& status) {
  constexpr double kEnoughRecords = 30;
  const Health& health = status.health;
  const double perMinute =
      static_cast<double>(health.activity.fates.read()) *
      ratioOf(Duration(1min).count(),
              std::max<Duration>(*health.clock - *health.firstClock, 1s).count());
  std::pair<Duration, const char*> length{1min, "last min"};
  if (perMinute < kEnoughRecords) length = {5min, "last 5 min"};
  if (5 * perMinute < kEnoughRecords) length = {1h, "last hour"};

  // Only a topic moves the clock while nothing arrives. A pipe's silence must count all the same.
  Time now = *health.clock;
  const RunReport& run = status.run;
  if (!run.topic && run.caughtUp && run.lastRecordAt && status.engine != EngineState::Stopped)
    now += std::max(status.readAt - *run.lastRecordAt, Duration());
  Span span{.name = length.second,
            .clock = {alignDown(now - length.first, kSampleSpan), now},
            .isPresent = true};
  const int everySample = static_cast<int>(length.first / kSampleSpan) + 2;
  if (span.clock.from <= *health.clock)
    span.add(client.timeline({span.clock.from, now + Duration(1)}, everySample).samples);
  return span;
}

Figure figureOf(const QString& title, std::string_view value, const std::string& detail) {
  return {title, qt(value), Tone::Text, qt(detail)};
}

// An alert goes by a longer time than the figure, which says that it is over the limit only if it
// is.
Figure flagged(Figure figure, const Status& status, AlertKind kind, std::int64_t value) {
  const auto alert = std::ranges::find(status.alerts, kind, &Alert::kind);
  if (alert == status.alerts.end() || !isBeyond(kind, value, alert->limit)) return figure;
  const std::string limit = describeAlertValue(kind, alert->limit);
  const bool own = kind != AlertKind::DropRatio;
  figure.alarming = true;
  if (own) figure.tone = Tone::Warning;
  figure.detail = qt(own ? "▲ Over the " + limit + " limit" : "▲ Drops are over " + limit);
  return figure;
}

// A stopped engine's last figures must not pass for current ones.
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

Figure latenessFigure(const Status& status, const Span& span) {
  const QString title = "Lateness p99, " + span.name;
  const Histogram& lateness = span.activity.lateness;
  if (lateness.empty()) return figureOf(title, kUnknown, "No events in that time");
  const auto at = [&](double percent) { return describeDuration(lateness.percentile(percent)); };
  return flagged(figureOf(title, at(99), "p50 " + at(50) + ", p95 " + at(95)), status,
                 AlertKind::LatenessP99, lateness.percentile(99).count());
}

Figure ratioFigure(const Status& status, const Span& span) {
  const QString title = "Corrections, " + span.name;
  const FateCounts& fates = span.activity.fates;
  if (fates.events() == 0) return figureOf(title, kUnknown, "No events in that time");
  // Entries that were applied later are known only for the whole store.
  const bool whole = fates.events() >= status.health.activity.fates.events();
  const double drops = whole ? status.health.dropRatio() : fates.quarantineRatio();
  const Figure figure = figureOf(
      title, describeRatio(fates.correctionRatio()),
      "Drop " + describeRatio(drops) + ", duplicate " + describeRatio(fates.duplicateRatio()));
  return flagged(flagged(figure, status, AlertKind::CorrectionRatio,
                         std::llround(fates.correctionRatio() * kPartsPerMillion)),
                 status, AlertKind::DropRatio, std::llround(drops * kPartsPerMillion));
}

Figure stateFigure(const Health& health, const Timeline& timeline) {
  std::int64_t peak = health.stateBytes;
  for (const HealthSample& sample : timeline.samples) peak = std::max(peak, sample.stateBytes);
  return figureOf("State size", describeBytes(health.stateBytes),
                  countOf(health.openWindows, "window") + ", peak " + describeBytes(peak));
}

QString rateIn(const Span& span, const Health& health, std::int64_t records) {
  return RateMeter(health, span.isPresent ? std::optional(span.clock.to) : std::nullopt)
      .describe(records, span.clock);
}

Figure throughputFigure(const Status& status, const Span& span) {
  const QString title = "Throughput, " + span.name;
  const std::int64_t records = span.activity.fates.read();
  if (span.isPresent && whyNotCurrent(status) != nullptr)
    return figureOf(title, kUnknown, "Nothing is being read");
  if (!span.isPresent && records == 0) return figureOf(title, kUnknown, "No records in that time");
  std::string detail = records == 0 ? "Nothing is arriving" : countOf(records, "record");
  const std::optional<TopicReport>& topic = status.run.topic;
  if (span.isPresent && topic && topic->lagAge() >= kNoticeableLag)
    detail = describeCount(topic->lagRecords()) + " more are unread";
  return figureOf(title, rateIn(span, status.health, records).toStdString(), detail);
}

Figure backlogFigure(const Status& status) {
  const Backlog& backlog = status.health.backlog;
  std::string detail = "Nothing is waiting";
  if (backlog.totals.count > 0 && backlog.oldestArrival && status.health.clock) {
    const std::string age = describeDuration(*status.health.clock - *backlog.oldestArrival);
    detail = status.pipeline.hasAmounts() ? backlog.totals.describeSums() + ", oldest " + age
                                          : "Oldest " + age;
  }
  return figureOf("Recompute backlog", countOf(backlog.totals.count, "event"), detail);
}

void extend(std::vector<TimeRange>& stretches, TimeRange span) {
  if (stretches.empty() || stretches.back().to < span.from) stretches.push_back(span);
  stretches.back().to = span.to;
}

PartitionRow partitionRow(std::size_t index, const Status& status, const Span& span,
                          const Timeline& timeline) {
  PartitionRow row{.health = status.health.partitions[index]};
  const Time clock = status.health.clock.value_or(row.health.lastHeard);
  const Duration limit = lagLimit(status.pipeline);
  row.watermark = row.health.reached - status.pipeline.watermark.outOfOrderness;
  row.lag = clock - row.watermark;
  row.silence = std::chrono::floor<std::chrono::seconds>(clock - row.health.lastHeard);
  if (const PartitionLag* lag = consumerLagOf(status, row.health.name)) row.unread = lag->records();
  for (const HealthSample& sample : timeline.samples) {
    if (index >= sample.partitions.size()) continue;
    const PartitionSample& then = sample.partitions[index];
    if (then.idle || then.lag > limit) extend(then.idle ? row.idle : row.overLimit, sample.span);
  }
  const bool isKnown = !span.isPresent || whyNotCurrent(status) == nullptr;
  row.rate =
      isKnown ? rateIn(span, status.health,
                       index < span.recordsByPartition.size() ? span.recordsByPartition[index] : 0)
              : qt(kUnknown);
  return row;
}

}  // namespace

HealthFigures HealthFigures::read(const Client& client, const Status& status, TimeRange range,
                                  const Timeline& timeline) {
  const Health& health = status.health;
  const bool isPresent = health.clock && range.to > *health.clock && !status.run.inputEnded;
  Span span = isPresent ? presentSpan(client, status)
                        : Span{range == TimeRange() ? "all time" : "in range", range};
  if (!isPresent) span.add(timeline.samples);

  HealthFigures found{
      span.name,
      {lagFigure(status), latenessFigure(status, span), ratioFigure(status, span),
       flagged(stateFigure(health, timeline), status, AlertKind::StateSize, health.stateBytes),
       throughputFigure(status, span),
       flagged(backlogFigure(status), status, AlertKind::RecomputeBacklog,
               health.backlog.totals.count)}};
  for (const PartitionState state : partitionStates(status)) {
    found.partitions.push_back(partitionRow(found.partitions.size(), status, span, timeline));
    found.partitions.back().state = state;
  }
  // Those that always kept up stay in the order of their names, so that rows do not jump about.
  std::ranges::sort(found.partitions, {}, [](const PartitionRow& row) {
    Duration overLimit{};
    for (const TimeRange& stretch : row.overLimit) overLimit += stretch.to - stretch.from;
    return std::tuple(row.state, isTroubled(row.state) ? -row.lag : Duration(), -overLimit,
                      row.health.name.size(), row.health.name);
  });
  return found;
}

Cell cellOf(PartitionState state) {
  const QString text = qt(describeState(state));
  if (isTroubled(state))
    return {text, Tone::Warning, state == PartitionState::Blocked ? Shape::Square : Shape::Triangle,
            Tone::Warning};
  switch (state) {
    case PartitionState::KeepingUp: return {text, Tone::Muted, Shape::Dot, Tone::Good};
    case PartitionState::CatchingUp:
    case PartitionState::Quiet: return {text, Tone::Muted, Shape::Ring, Tone::Warning};
    case PartitionState::Idle: return {text, Tone::Muted, Shape::Ring, Tone::Muted};
    default: return {text, Tone::Muted, Shape::Square, Tone::Muted};
  }
}

}  // namespace tidemark::ui
