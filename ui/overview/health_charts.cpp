#include "ui/overview/health_charts.h"

#include <algorithm>

#include "engine/health/alert_wording.h"
#include "ui/core/review_cells.h"
#include "ui/overview/rate_meter.h"

namespace tidemark::ui {
namespace {

using Reader = std::function<std::optional<double>(const HealthSample&)>;

struct Plotted {
  const char* name;
  Tone tone;
  Reader read;
};

double millisOf(Duration duration) {
  return static_cast<double>(duration.count());
}

std::optional<double> lagIn(const HealthSample& sample) {
  return sample.watermarkLag ? std::optional(millisOf(*sample.watermarkLag)) : std::nullopt;
}

std::optional<double> stateIn(const HealthSample& sample) {
  return static_cast<double>(sample.stateBytes);
}

std::optional<double> backlogIn(const HealthSample& sample) {
  return static_cast<double>(sample.backlog.totals.count);
}

Reader latenessAt(double percent) {
  return [percent](const HealthSample& sample) -> std::optional<double> {
    if (sample.activity.lateness.empty()) return std::nullopt;
    return millisOf(sample.activity.lateness.percentile(percent));
  };
}

Reader ratioIn(double (FateCounts::*ratio)() const) {
  return [ratio](const HealthSample& sample) -> std::optional<double> {
    const FateCounts& fates = sample.activity.fates;
    if (fates.read() == fates.heartbeat + fates.filtered) return std::nullopt;
    return (fates.*ratio)();
  };
}

// A limit that is far above its series would flatten it, and so is left out.
void addLimit(ChartData& data, std::size_t series, const Pipeline& pipeline, AlertKind kind) {
  constexpr double kWithinSight = 2;
  const std::optional<std::int64_t> limit = limitOf(kind, pipeline);
  if (!limit) return;
  const ChartSeries& line = data.series.at(series);
  const double value =
      static_cast<double>(*limit) / (data.unit == Unit::Ratio ? kPartsPerMillion : 1);
  const bool near = std::ranges::any_of(
      line.points, [&](const ChartPoint& point) { return kWithinSight * point.value >= value; });
  if (!near && kind != AlertKind::WatermarkLag) return;
  const bool alone = data.series.size() == 1;
  data.thresholds.push_back(
      {value, (alone ? "Limit " : line.name + " limit ") + qt(describeAlertValue(kind, *limit)),
       alone ? Tone::Warning : line.tone});
}

void addAlerts(ChartData& data, const Timeline& timeline, std::initializer_list<AlertKind> kinds) {
  for (const Alert& alert : timeline.alerts) {
    if (!alert.fired.clock || std::ranges::count(kinds, alert.kind) == 0) continue;
    const Time end = alert.cleared ? alert.cleared->clock.value_or(data.range.to) : data.range.to;
    data.bands.push_back(
        {{*alert.fired.clock, end}, qt(alertTitle(alert) + ". " + alertDetail(alert))});
  }
}

// The schedule's runs are many, and explain the backlog alone.
void addMarks(ChartData& data, const Timeline& timeline, bool withScheduled) {
  for (const Mark& mark : timeline.marks) {
    if (mark.action == Action::ScheduledRecompute && !withScheduled) continue;
    data.marks.push_back({mark.clock, cellOf(mark.action).text});
  }
}

void annotate(std::array<HealthChart, HealthReport::kCharts>& charts, const Pipeline& pipeline,
              const Timeline& timeline) {
  using enum AlertKind;
  auto& [lag, lateness, ratios, state, throughput, backlog] = charts;
  addLimit(lag.data, 0, pipeline, WatermarkLag);
  addLimit(lateness.data, 2, pipeline, LatenessP99);
  addLimit(ratios.data, 0, pipeline, CorrectionRatio);
  addLimit(ratios.data, 1, pipeline, DropRatio);
  addLimit(state.data, 0, pipeline, StateSize);
  addLimit(backlog.data, 0, pipeline, RecomputeBacklog);
  addAlerts(lag.data, timeline, {WatermarkLag});
  addAlerts(lateness.data, timeline, {LatenessP99});
  addAlerts(ratios.data, timeline, {DropRatio, CorrectionRatio});
  addAlerts(state.data, timeline, {StateSize, FreeDisk});
  addAlerts(throughput.data, timeline,
            {NoData, ConsumerLag, Disconnected, OutputFailing, LostRecords, SkippedOutput,
             SilentPartition, VolumeDrop, AlertKind::SinkTaken, JobStalled});
  addAlerts(backlog.data, timeline, {RecomputeBacklog, NearCutoff});
  for (HealthChart& chart : charts) addMarks(chart.data, timeline, &chart == &backlog);
}

}  // namespace

std::array<HealthChart, HealthReport::kCharts> healthCharts(const Status& status, TimeRange range,
                                                            const Timeline& timeline) {
  const auto plot = [&](Unit unit, Scale scale, const std::vector<Plotted>& measures) {
    ChartData data{.unit = unit, .scale = scale, .range = range, .step = timeline.step};
    for (const Plotted& measure : measures) {
      ChartSeries& series = data.series.emplace_back(ChartSeries{measure.name, measure.tone});
      for (const HealthSample& sample : timeline.samples) {
        const std::optional<double> value = measure.read(sample);
        if (value) series.points.push_back({sample.span.from, *value});
      }
    }
    return data;
  };
  const RateMeter meter(status.health);
  const auto rate = [&](std::int64_t FateCounts::* fate) -> Reader {
    return [&meter, fate](const HealthSample& sample) {
      return meter.rateOf(sample.activity.fates.*fate, sample.span);
    };
  };

  std::array<HealthChart, HealthReport::kCharts> charts{{
      {"Watermark lag", "clock minus watermark, by arrival",
       "How far results are behind: the clock minus the watermark, at its worst in each step.",
       plot(Unit::Milliseconds, Scale::Linear, {{"Lag", Tone::Accent, lagIn}})},
      {"Lateness", "clock minus event time, by arrival (log)",
       "How old events were when they arrived. Half were no older than p50, and 99% no older than "
       "p99.",
       plot(Unit::Milliseconds, Scale::Logarithmic,
            {{"p50", Tone::Info, latenessAt(50)},
             {"p95", Tone::Accent, latenessAt(95)},
             {"p99", Tone::Cutoff, latenessAt(99)}})},
      {"Ratios", "of events, by arrival time",
       "Correction: events that came after their window was complete, and were counted. Drop: "
       "events that were quarantined as they arrived, even if they were applied later. Duplicate: "
       "records whose id was known.",
       plot(Unit::Ratio, Scale::Linear,
            {{"Correction", Tone::Warning, ratioIn(&FateCounts::correctionRatio)},
             {"Drop", Tone::Bad, ratioIn(&FateCounts::quarantineRatio)},
             {"Duplicate", Tone::Muted, ratioIn(&FateCounts::duplicateRatio)}})},
      {"State size", "in memory, by arrival time",
       "The memory that open windows and remembered ids take, at its most in each step.",
       plot(Unit::Bytes, Scale::Linear, {{"Open windows and ids", Tone::Accent, stateIn}})},
      {"Throughput by fate", "records" + meter.suffix() + ", by arrival (log)",
       "How fast records arrived on the pipeline's clock, whatever the speed of a replay.",
       plot(meter.unit(), Scale::Logarithmic,
            {{"On time", Tone::Accent, rate(&FateCounts::onTime)},
             {"Late", Tone::Warning, rate(&FateCounts::late)},
             {"Duplicate", Tone::Muted, rate(&FateCounts::duplicate)},
             {"Quarantined", Tone::Bad, rate(&FateCounts::quarantined)}})},
      {"Recompute backlog", "entries, by arrival time",
       "Too-late entries that wait for a recompute or an approval. Diamonds mark recomputes and "
       "decisions.",
       plot(Unit::Count, Scale::Linear, {{"Too late, pending", Tone::Accent, backlogIn}})},
  }};
  annotate(charts, status.pipeline, timeline);
  return charts;
}

}  // namespace tidemark::ui
