#include "ui/models/health_charts.h"

#include "engine/model/text.h"
#include "engine/report/diagnosis.h"
#include "ui/models/rate_meter.h"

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
    if (fates.read() == fates.heartbeat) return std::nullopt;
    return (fates.*ratio)();
  };
}

std::vector<ChartMark> marksOf(const Timeline& timeline) {
  std::vector<ChartMark> marks;
  marks.reserve(timeline.marks.size());
  for (const Mark& mark : timeline.marks) {
    QString label = qt(nameOf(mark.action)).replace('_', ' ');
    label.front() = label.front().toUpper();
    marks.push_back({mark.clock, label});
  }
  return marks;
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

  ChartData lag = plot(Unit::Milliseconds, Scale::Linear, {{"Lag", Tone::Accent, lagIn}});
  const Duration limit = lagLimit(status.pipeline);
  lag.threshold = {millisOf(limit), qt("Limit " + describeDuration(limit))};
  ChartData backlog =
      plot(Unit::Count, Scale::Linear, {{"Too late, pending", Tone::Accent, backlogIn}});
  backlog.marks = marksOf(timeline);

  return {{
      {"Watermark lag", "clock minus watermark, by arrival",
       "How far results are behind: the clock minus the watermark, at its worst in each step.",
       std::move(lag)},
      {"Lateness", "clock minus event time, by arrival (log)",
       "How old events were when they arrived. Half were no older than p50, and 99% no older than "
       "p99.",
       plot(Unit::Milliseconds, Scale::Logarithmic,
            {{"p50", Tone::Info, latenessAt(50)},
             {"p95", Tone::Accent, latenessAt(95)},
             {"p99", Tone::Cutoff, latenessAt(99)}})},
      {"Ratios", "as events arrived, before any recompute",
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
       std::move(backlog)},
  }};
}

}  // namespace tidemark::ui
