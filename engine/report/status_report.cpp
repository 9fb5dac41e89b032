#include "engine/report/status_report.h"

#include <fmt/core.h>

#include <algorithm>
#include <ostream>

#include "engine/model/text.h"
#include "engine/report/columns.h"
#include "engine/report/diagnosis.h"
#include "engine/report/fields.h"
#include "engine/report/wording.h"

namespace tidemark {
namespace {

constexpr std::size_t kPartitionsShown = 16;

class StatusReport {
 public:
  StatusReport(const Status& status, const std::vector<KeyLoad>& busiestKeys, Time now)
      : status_(status), health_(status.health), busiestKeys_(busiestKeys), now_(now) {}

  void putFields(RowWriter& writer) const {
    Fields fields(writer, status_.pipeline);
    fields.text("metric", status_.pipeline.name);
    putActivity(fields);
    putLevels(fields);
    fields.object("engine", [&] { putEngine(fields); });
    fields.object("diagnosis", [&] {
      const Diagnosis diagnosis = diagnose(status_);
      fields.text("severity", nameOf(diagnosis.severity));
      fields.text("headline", diagnosis.headline);
      fields.text("detail", diagnosis.detail);
    });
    fields.list("partitions", health_.partitions,
                [&](const PartitionHealth& partition) { putPartition(fields, partition); });
    fields.list("busiest_keys", busiestKeys_, [&](const KeyLoad& load) {
      fields.key(load.key);
      fields.number("count", load.totals.count);
      fields.amount("sum", load.totals.sum);
    });
    fields.list("pending_groups", status_.pendingGroups,
                [&](const EntryGroup& group) { fields.put(group); });
  }

  void write(std::ostream& out) const {
    const Diagnosis diagnosis = diagnose(status_);
    out << diagnosis.headline << '\n' << diagnosis.detail << "\n\n";
    writeFacts(out, facts());
    writePartitions(out);
    if (busiestKeys_.empty() || status_.pipeline.fields.keys.empty()) return;
    out << "\nBusiest keys, in the latest windows\n";
    writeTable(out, status_.pipeline, busiestKeys_, [](Columns& columns, const KeyLoad& load) {
      columns.key(load.key);
      columns.count("Count", load.totals.count);
      columns.amount("Sum", load.totals.sum);
    });
  }

 private:
  [[nodiscard]] Time watermarkOf(const PartitionHealth& partition) const {
    return partition.reached - status_.pipeline.watermark.outOfOrderness;
  }

  [[nodiscard]] std::optional<Duration> ageOf(std::optional<Time> time) const {
    return time && health_.clock ? std::optional(*health_.clock - *time) : std::nullopt;
  }

  [[nodiscard]] Duration commitAge() const {
    return std::max(now_ - status_.run.lastCommitAt, Duration());
  }

  void putActivity(Fields& fields) const {
    const Activity& activity = health_.activity;
    fields.number("read", activity.fates.read());
    fields.number("on_time", activity.fates.onTime);
    fields.number("late", activity.fates.late);
    fields.number("duplicate", activity.fates.duplicate);
    fields.number("heartbeat", activity.fates.heartbeat);
    fields.number("quarantined", activity.fates.quarantined);
    fields.object("lateness_ms", [&] {
      for (const int percent : {50, 95, 99}) {
        fields.millis(fmt::format("p{}", percent), activity.lateness.percentile(percent));
      }
    });
    fields.ratio("correction_ratio", activity.fates.correctionRatio());
    fields.ratio("drop_ratio", health_.dropRatio());
    fields.ratio("duplicate_ratio", activity.fates.duplicateRatio());
    const auto putDelays = [&](std::string_view name, const Delays& delays) {
      fields.object(name, [&] {
        fields.millis("mean", delays.mean());
        fields.millis("max", delays.longest);
      });
    };
    putDelays("to_first_revision_ms", activity.toFirstRevision);
    putDelays("to_final_ms", activity.toFinal);
  }

  void putLevels(Fields& fields) const {
    fields.time("clock", health_.clock);
    fields.time("watermark", health_.watermark);
    fields.millis("watermark_lag_ms", health_.watermarkLag());
    fields.number("open_windows", health_.openWindows);
    fields.number("waiting_windows", health_.waitingWindows);
    fields.number("revisions", health_.revisions);
    fields.number("pending", status_.pendingEntries());
    fields.number("state_bytes", health_.stateBytes);
    fields.number("store_bytes", status_.storeBytes);
    fields.object("backlog", [&] {
      fields.number("count", health_.backlog.totals.count);
      fields.amount("sum", health_.backlog.totals.sum);
      fields.millis("oldest_age_ms", ageOf(health_.backlog.oldestArrival));
    });
  }

  void putEngine(Fields& fields) const {
    const RunReport& run = status_.run;
    fields.text("state", nameOf(status_.engine));
    fields.text("source", run.source);
    fields.ratio("progress", run.progress);
    fields.flag("input_ended", run.inputEnded);
    fields.time("last_record_at", run.lastRecordAt);
    fields.time("last_commit_at", run.lastCommitAt);
    fields.millis("last_commit_age_ms", commitAge());
    fields.millis("last_commit_duration_ms", run.lastCommitTook);
  }

  void putPartition(Fields& fields, const PartitionHealth& partition) const {
    fields.text("partition", partition.name.empty() ? std::nullopt : std::optional(partition.name));
    fields.number("records", partition.records);
    fields.time("watermark", watermarkOf(partition));
    fields.millis("watermark_lag_ms", ageOf(watermarkOf(partition)));
    fields.time("last_heard_at", partition.lastHeard);
    fields.flag("idle", partition.idle);
    fields.flag("holds_watermark", partition.holdsWatermark);
  }

  [[nodiscard]] std::string describeEngine() const {
    const RunReport& run = status_.run;
    std::string text(nameOf(status_.engine));
    if (run.source.empty()) return text;
    if (run.inputEnded) return fmt::format("{}, at the end of {}", text, run.source);
    if (!run.progress) return fmt::format("{}, on {}", text, run.source);
    return fmt::format("{}, {:.0f}% through {}", text, *run.progress * 100, run.source);
  }

  [[nodiscard]] std::string describeBacklog() const {
    const std::optional<Duration> age = ageOf(health_.backlog.oldestArrival);
    if (health_.backlog.totals.count == 0) return "none";
    return describeEntries(health_.backlog.totals, status_.pipeline) +
           (age ? fmt::format(", the oldest for {}", describeDuration(*age)) : "");
  }

  static std::string describeDelays(const Delays& delays, std::string_view after) {
    if (delays.count == 0) return {};
    return fmt::format("{} after {} on average, {} at most", describeDuration(delays.mean()), after,
                       describeDuration(delays.longest));
  }

  [[nodiscard]] std::vector<Fact> facts() const {
    const Activity& activity = health_.activity;
    const std::optional<Duration> lag = health_.watermarkLag();
    std::vector<Fact> all = factsOf(activity.fates);
    all.insert(
        all.begin(),
        {{"Pipeline", fmt::format("{}, in windows of {}", status_.pipeline.name,
                                  describeWindows(status_.pipeline.window))},
         {"Engine", describeEngine()},
         {"Last commit", fmt::format("{} ago, in {}", describeDuration(commitAge()),
                                     describeDuration(status_.run.lastCommitTook))},
         {"Clock", health_.clock ? describeSecond(*health_.clock) + " UTC" : "none yet"},
         {"Watermark", lag ? fmt::format("{} UTC, {} behind", describeSecond(*health_.watermark),
                                         describeDuration(*lag))
                           : "none yet"}});
    all.insert(all.end(),
               {{"Lateness", describeLateness(activity.lateness)},
                {"Ratios", fmt::format("correction {}, drop {}, duplicate {}",
                                       describeRatio(activity.fates.correctionRatio()),
                                       describeRatio(health_.dropRatio()),
                                       describeRatio(activity.fates.duplicateRatio()))},
                {"Recompute backlog", describeBacklog()},
                {"Windows", fmt::format("{} open, {} waiting for the watermark; {} written",
                                        describeCount(health_.openWindows),
                                        describeCount(health_.waitingWindows),
                                        countOf(health_.revisions, "revision"))},
                {"First revision", describeDelays(activity.toFirstRevision, "the first event")},
                {"Final revision", describeDelays(activity.toFinal, "the window's end")},
                {"Size",
                 fmt::format("{} of state in memory, {} on disk", describeBytes(health_.stateBytes),
                             describeBytes(status_.storeBytes))}});
    return all;
  }

  // Some partition is always the slowest, which is news only if it is far behind.
  [[nodiscard]] std::string_view describeState(const PartitionHealth& partition) const {
    if (partition.idle) return "idle";
    if (ageOf(watermarkOf(partition)) <= lagLimit(status_.pipeline)) return "keeping up";
    return partition.holdsWatermark ? "holds the watermark" : "behind";
  }

  void writePartitions(std::ostream& out) const {
    std::vector<PartitionHealth> shown = health_.partitions;
    if (std::ranges::all_of(shown, &std::string::empty, &PartitionHealth::name)) return;
    std::ranges::sort(shown, {}, [](const PartitionHealth& partition) {
      return std::tie(partition.idle, partition.reached, partition.name);
    });
    shown.resize(std::min(shown.size(), kPartitionsShown));
    out << "\nPartitions, slowest first";
    if (shown.size() < health_.partitions.size()) {
      out << fmt::format(" ({} of {}; --format json has all)", shown.size(),
                         health_.partitions.size());
    }
    out << '\n';
    writeTable(out, status_.pipeline, shown, [&](Columns& columns, const PartitionHealth& each) {
      columns.text("Partition", each.name.empty() ? "(none)" : each.name);
      columns.text("State", describeState(each));
      columns.time("Watermark (UTC)", watermarkOf(each));
      columns.figure("Lag", describeDuration(ageOf(watermarkOf(each)).value_or(Duration())));
      columns.figure("Silent for", describeDuration(ageOf(each.lastHeard).value_or(Duration())));
      columns.count("Records", each.records);
    });
  }

  const Status& status_;
  const Health& health_;
  const std::vector<KeyLoad>& busiestKeys_;
  Time now_;
};

}  // namespace

void writeStatus(std::ostream& out, Format format, const Status& status,
                 const std::vector<KeyLoad>& busiestKeys, Time now) {
  const StatusReport report(status, busiestKeys, now);
  if (format == Format::Table) {
    report.write(out);
  } else {
    writeOnlyRow(out, format, [&](RowWriter& writer) { report.putFields(writer); });
  }
}

}  // namespace tidemark
