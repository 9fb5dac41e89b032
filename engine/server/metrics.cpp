#include "engine/server/metrics.h"

#include <algorithm>
#include <span>

#include "engine/api/wording.h"
#include "engine/base/text.h"

namespace tidemark {
namespace {

using prometheus::MetricType;
using MetricLabel = prometheus::ClientMetric::Label;

// A partition field that holds ids by mistake must not swamp Prometheus.
constexpr std::size_t kMostPartitionSeries = 1000;

// Collects the series of each metric. Times and durations become seconds.
class Families {
 public:
  struct Family {
    Families& all;
    std::size_t index;

    // A figure that has no value yet has no series.
    template <class T>
    void set(const std::optional<T>& value) const {
      if (value) set(*value);
    }
    void set(const auto& value, std::string label = {}, std::string_view labelValue = {}) const {
      prometheus::ClientMetric& series = add();
      if (!label.empty()) series.label.push_back({std::move(label), printable(labelValue)});
      series.counter.value = series.gauge.value = numberOf(value);
    }
    [[nodiscard]] prometheus::ClientMetric& add() const {
      return all.families_[index].metric.emplace_back(prometheus::ClientMetric{all.common});
    }
  };

  Family gauge(const char* name, const char* help) { return start(name, help, MetricType::Gauge); }
  Family counter(const char* name, const char* help) {
    return start(name, help, MetricType::Counter);
  }
  void summary(const char* name, const char* help, const Delays& delays) {
    start(name, help, MetricType::Summary).add().summary = {
        static_cast<std::uint64_t>(delays.count), numberOf(delays.total)};
  }

  [[nodiscard]] std::vector<prometheus::MetricFamily> take() {
    std::erase_if(families_, [](const auto& family) { return family.metric.empty(); });
    return std::move(families_);
  }

  std::vector<MetricLabel> common;

 private:
  static double numberOf(Duration length) { return std::chrono::duration<double>(length).count(); }
  static double numberOf(Time time) { return numberOf(time.time_since_epoch()); }
  static double numberOf(auto number) { return static_cast<double>(number); }

  Family start(const char* name, const char* help, MetricType type) {
    families_.push_back({std::string("tidemark_") + name, help, type});
    return {*this, families_.size() - 1};
  }

  std::vector<prometheus::MetricFamily> families_;
};

// One series for each value, also while it is 0, so that rules never meet a gap.
template <class Enum>
void setEach(Families::Family family, const char* label, const auto& valueOf) {
  for (std::size_t index = 0; index < kNames<Enum>.size(); ++index) {
    family.set(valueOf(static_cast<Enum>(index)), label, kNames<Enum>[index]);
  }
}

void addRecordMetrics(Families& out, const Status& status) {
  const Health& health = status.health;
  const FateCounts& fates = health.activity.fates;
  const std::array counts{fates.onTime,    fates.late,        fates.duplicate,
                          fates.heartbeat, fates.quarantined, fates.filtered};
  setEach<Fate>(out.counter("records_total", "Records read into the store, by fate."), "fate",
                [&](Fate fate) { return counts.at(static_cast<std::size_t>(fate)); });
  out.counter("revisions_total", "Revisions written.").set(health.revisions);
  out.gauge("correction_ratio", "Late records over events, since the store was made.")
      .set(fates.correctionRatio());
  out.gauge("drop_ratio", "Entries not applied over events, since the store was made.")
      .set(health.dropRatio());
  out.gauge("duplicate_ratio", "Duplicates over events and duplicates, since the store was made.")
      .set(fates.duplicateRatio());
  setEach<Reason>(out.gauge("pending_entries", "Quarantine entries that await a decision."),
                  "reason", [&](Reason reason) { return pendingFor(status, reason).count; });
  out.gauge("applied_entries", "Quarantine entries that are in the results.")
      .set(health.appliedEntries);
  const Backlog& backlog = health.backlog;
  out.gauge("recompute_backlog_entries", "Pending too_late entries.").set(backlog.totals.count);
  const auto amounts = out.gauge("recompute_backlog_amount",
                                 "Their amount, rounded to a float, by unit if there are units.");
  if (!Units(status.pipeline).field())
    amounts.set(backlog.totals.sum().value_or(Decimal()).approximate());
  for (const auto& [unit, sum] : backlog.totals.byUnit())
    amounts.set(sum.approximate(), "unit", printable(unit));
  out.gauge("recompute_backlog_age_seconds",
            "How long the oldest of them has waited, on the clock.")
      .set(backlog.oldestArrival && health.clock ? *health.clock - *backlog.oldestArrival
                                                 : Duration());
}

void addTimeMetrics(Families& out, const Status& status) {
  const Health& health = status.health;
  out.gauge("clock_timestamp_seconds", "The pipeline's clock.").set(health.clock);
  out.gauge("watermark_timestamp_seconds", "The watermark.").set(health.watermark);
  out.gauge("watermark_lag_seconds", "The clock minus the watermark.").set(health.watermarkLag());
  const auto setPercentiles = [](Families::Family family, const Histogram& lateness) {
    if (lateness.empty()) return;
    for (const int percent : {50, 95, 99}) {
      family.set(lateness.percentile(percent), "percentile", std::to_string(percent));
    }
  };
  setPercentiles(out.gauge("lateness_seconds", "Clock minus event time, since the store was made."),
                 health.activity.lateness);
  setPercentiles(out.gauge("recent_lateness_seconds", "The same, in the last minutes of input."),
                 status.recent.activity.lateness);
  out.summary("first_revision_delay_seconds", "From a window's first event to its first revision.",
              health.activity.toFirstRevision);
  out.summary("final_revision_delay_seconds", "From a window's end to its final revision.",
              health.activity.toFinal);
  out.gauge("open_windows", "Windows that are not closed.").set(health.openWindows);
  out.gauge("waiting_windows", "Windows that are over by the clock, and not yet complete.")
      .set(health.waitingWindows);
}

void addPartitionMetrics(Families& out, const Status& status) {
  const Health& health = status.health;
  const auto records = out.counter("partition_records_total", "Records noted in the partition.");
  const auto lag = out.gauge("partition_watermark_lag_seconds",
                             "The clock minus the partition's own watermark.");
  const auto idle = out.gauge("partition_idle", "1 if the partition is idle.");
  const auto holds = out.gauge("partition_holds_watermark", "1 for the slowest that is not idle.");
  const Duration slack = status.pipeline.watermark.outOfOrderness;
  const std::size_t count = std::min(health.partitions.size(), kMostPartitionSeries);
  for (const PartitionHealth& each : std::span(health.partitions).first(count)) {
    records.set(each.records, "partition", each.name);
    lag.set(health.clock.value_or(each.reached) - each.reached + slack, "partition", each.name);
    idle.set(each.idle, "partition", each.name);
    holds.set(each.holdsWatermark, "partition", each.name);
  }
}

void addEngineMetrics(Families& out, const Status& status) {
  const RunReport& run = status.run;
  setEach<EngineState>(out.gauge("engine_state", "1 for the state that the engine is in."), "state",
                       [&](EngineState state) { return state == status.engine; });
  setEach<AlertKind>(
      out.gauge("alert_firing", "1 while the pipeline's own alert fires."), "alert",
      [&](AlertKind kind) { return std::ranges::count(status.alerts, kind, &Alert::kind) > 0; });
  out.gauge("state_bytes", "Memory held by open windows and their ids.")
      .set(status.health.stateBytes);
  out.gauge("state_limit_bytes", "store.max_state, past which the run stops.")
      .set(status.pipeline.maxStateBytes);
  out.gauge("store_bytes", "The store, without its write-ahead log.").set(status.storeBytes);
  out.counter("commits_total", "Commits to the store.").set(status.commits);
  out.gauge("last_commit_timestamp_seconds", "The last commit, on the wall clock.")
      .set(run.lastCommitAt);
  out.gauge("last_commit_duration_seconds", "How long the commit before that one took.")
      .set(run.lastCommitTook);
  out.gauge("last_record_timestamp_seconds", "When this run last read a record, on the wall clock.")
      .set(run.lastRecordAt);
}

void addKafkaMetrics(Families& out, const Status& status) {
  if (const std::optional<TopicReport>& topic = status.run.topic) {
    const auto records = out.gauge("consumer_lag_records", "Offsets of the topic not yet stored.");
    const auto age = out.gauge("consumer_lag_seconds", "How long the oldest may have waited.");
    for (const PartitionLag& lag : topic->partitions) {
      records.set(lag.records(), "partition", topic->nameOf(lag.partition));
      age.set(lag.age, "partition", topic->nameOf(lag.partition));
    }
  }
  if (const std::optional<SinkReport>& sink = status.run.sink;
      sink && status.pipeline.sink.isOn()) {
    out.gauge("sink_up", "1 while the sink takes what is published.").set(!sink->isFailing());
    const auto waiting = out.gauge("sink_waiting_messages", "Committed, and not yet published.");
    waiting.set(sink->revisions.waiting, "output", "revisions");
    waiting.set(sink->deadLetters.waiting, "output", "dead_letters");
    waiting.set(sink->table.waiting, "output", "table");
    out.gauge("sink_skipped_messages", "Never published, as the sink cannot take them.")
        .set(sink->skipped());
  }
}

}  // namespace

std::vector<prometheus::MetricFamily> metricsOf(const Readings& readings) {
  Families out;
  out.gauge("store_readable", "1 if this scrape could read the store.")
      .set(readings.status.has_value());
  if (!readings.status) return out.take();
  const Status& status = *readings.status;
  out.common = {{"pipeline", printable(status.pipeline.name)}};
  addRecordMetrics(out, status);
  addTimeMetrics(out, status);
  addPartitionMetrics(out, status);
  addEngineMetrics(out, status);
  addKafkaMetrics(out, status);
  out.gauge("disk_free_bytes", "Room on the store's disk.").set(readings.freeBytes);
  if (readings.webhook) {
    const auto messages = out.counter("webhook_messages_total", "Alerts that this run posted.");
    messages.set(readings.webhook->delivered, "outcome", "delivered");
    messages.set(readings.webhook->failed, "outcome", "failed");
  }
  return out.take();
}

}  // namespace tidemark
