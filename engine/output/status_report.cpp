#include "engine/output/status_report.h"

#include <fmt/core.h>

#include <algorithm>
#include <ostream>

#include "engine/api/wording.h"
#include "engine/base/text.h"
#include "engine/health/alert_wording.h"
#include "engine/health/diagnosis.h"
#include "engine/health/engine_wording.h"
#include "engine/health/partition_state.h"
#include "engine/output/columns.h"
#include "engine/output/fields.h"

namespace tidemark {
namespace {

constexpr std::size_t kPartitionsShown = 16;

class StatusReport {
 public:
  StatusReport(const Status& status, const std::vector<KeyLoad>& busiestKeys)
      : status_(status), health_(status.health), busiestKeys_(busiestKeys) {}

  void putFields(RowWriter& writer) const {
    Fields fields(writer, status_.pipeline);
    fields.text("metric", status_.pipeline.name);
    putActivity(fields);
    putLevels(fields);
    fields.object("engine", [&] { putEngine(fields); });
    if (const auto& topic = status_.run.topic)
      fields.object("topic", [&] { putTopic(fields, *topic); });
    if (const SinkReport* sink = activeSink(status_))
      fields.object("sink", [&] { putSink(fields, *sink); });
    if (const std::optional<JobReport>& job = status_.run.job)
      fields.object("job", [&] { putJob(fields, *job); });
    fields.object("diagnosis", [&] { fields.put(diagnose(status_)); });
    fields.list("problems", findProblems(status_),
                [&](const Diagnosis& problem) { fields.put(problem); });
    fields.list("alerts", status_.alerts, [&](const Alert& alert) { fields.put(alert); });
    fields.list("partitions", health_.partitions,
                [&](const PartitionHealth& partition) { putPartition(fields, partition); });
    fields.list("busiest_keys", busiestKeys_, [&](const KeyLoad& load) {
      fields.key(load.key);
      fields.number("count", load.totals.count);
      fields.amount("sum", load.totals.sum);
    });
    fields.list("pending_groups", status_.pendingGroups,
                [&](const EntryGroup& group) { fields.put(group); });
    fields.number("unanswered_requests", status_.unansweredRequests);
  }

  void write(std::ostream& out) const {
    const Diagnosis diagnosis = diagnose(status_);
    out << diagnosis.headline << '\n' << diagnosis.detail << "\n\n";
    const std::vector<Diagnosis> problems = findProblems(status_);
    for (std::size_t at = 1; at < problems.size(); ++at)
      out << "Also: " << describeProblem(problems[at]) << '\n';
    for (const Alert& alert : status_.alerts)
      out << "Alert: " << describeAlert(alert, status_) << '\n';
    if (problems.size() > 1 || !status_.alerts.empty()) out << '\n';
    writeFacts(out, facts());
    writePartitions(out);
    if (busiestKeys_.empty() || status_.pipeline.fields.keys.empty()) return;
    out << "\nBusiest keys, in the latest windows\n";
    writeTable(out, status_.pipeline, busiestKeys_, [](Columns& columns, const KeyLoad& load) {
      columns.key(load.key);
      columns.count("Count", load.totals.count);
      columns.amount("Sum", load.totals.sum, load.key);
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
    return std::max(status_.readAt - status_.run.lastCommitAt, Duration());
  }

  void putActivity(Fields& fields) const {
    const Activity& activity = health_.activity;
    fields.put(activity.fates);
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
      fields.put(health_.backlog.totals);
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
    fields.textOrNull("failure", run.failure);
  }

  void putTopic(Fields& fields, const TopicReport& topic) const {
    fields.text("name", topic.topic);
    fields.text("brokers", topic.brokers);
    fields.textOrNull("group", topic.group);
    fields.text("connection",
                status_.engine == EngineState::Stopped ? "closed" : nameOf(topic.connection));
    fields.time("connection_since", topic.since);
    fields.textOrNull("problem", topic.problem);
    fields.number("lag_records", topic.lagRecords());
    fields.millis("lag_age_ms", topic.lagAge());
    fields.millis("drains_in_ms", status_.run.drainsIn);
    fields.flag("blocked", topic.blocked());
    fields.list("partitions", topic.partitions, [&](const PartitionLag& lag) {
      fields.text("topic", TopicList(topic.topic).topicOf(lag.partition));
      fields.number("partition", TopicList(topic.topic).partitionOf(lag.partition));
      fields.number("next_offset", lag.next);
      fields.number("end_offset", lag.end);
      fields.number("lag_records", lag.records());
      fields.millis("lag_age_ms", lag.age);
      fields.flag("blocked", lag.blocked);
    });
    fields.list("lost", topic.lost, [&](const LostRange& lost) {
      fields.text("topic", TopicList(topic.topic).topicOf(lost.partition));
      fields.number("partition", TopicList(topic.topic).partitionOf(lost.partition));
      fields.number("first_offset", lost.from);
      fields.number("last_offset", lost.to - 1);
      fields.time("noticed_at", lost.noticedAt);
    });
  }

  void putJob(Fields& fields, const JobReport& job) const {
    fields.textOrNull("id", job.id);
    fields.flag("stalled", hasStalled(job, status_.pipeline));
    fields.number("parallelism", job.parallelism);
    fields.number("checkpoint", job.checkpoint);
    fields.time("checkpoint_at", job.id.empty() ? std::nullopt : std::optional(job.heardAt));
    fields.number("unread_messages", job.unread);
    fields.number("unanswered_entries", job.unanswered);
  }

  void putSink(Fields& fields, const SinkReport& sink) const {
    const SinkSettings& settings = status_.pipeline.sink;
    const auto generationOf = [](const std::string& name, const SinkPosition& output) {
      return name.empty() || output.generations.empty() ? std::nullopt
                                                        : std::optional(output.generation());
    };
    fields.textOrNull("brokers", sink.brokers);
    fields.flag("failing", sink.isFailing());
    fields.time("failing_since", sink.takenSince ? sink.takenSince : sink.downSince);
    fields.textOrNull("problem", sink.takenSince ? sink.takenBecause : sink.problem);
    fields.textOrNull("topic", settings.topic);
    fields.number("generation", generationOf(settings.topic, sink.revisions));
    fields.number("revisions_waiting", sink.revisions.waiting);
    fields.textOrNull("table", settings.table);
    fields.number("table_generation", generationOf(settings.table, sink.table));
    fields.number("table_waiting", sink.table.waiting);
    fields.textOrNull("dead_letter_topic", settings.deadLetterTopic);
    fields.number("dead_letters_waiting", sink.deadLetters.waiting);
    fields.number("skipped", sink.skipped());
  }

  void putPartition(Fields& fields, const PartitionHealth& partition) const {
    fields.textOrNull("partition", partition.name);
    fields.number("records", partition.records);
    fields.time("watermark", watermarkOf(partition));
    fields.millis("watermark_lag_ms", ageOf(watermarkOf(partition)));
    fields.time("last_heard_at", partition.lastHeard);
    fields.flag("idle", partition.idle);
    fields.flag("silent", partition.silent);
    fields.flag("holds_watermark", partition.holdsWatermark);
  }

  [[nodiscard]] std::string describeBacklog() const {
    const std::optional<Duration> age = ageOf(health_.backlog.oldestArrival);
    if (health_.backlog.totals.count == 0) return "none";
    return describeEntries(health_.backlog.totals, status_.pipeline) +
           (age ? fmt::format(", the oldest for {}", describeDuration(*age)) : "");
  }

  [[nodiscard]] std::vector<Fact> facts() const {
    const Activity& activity = health_.activity;
    const std::optional<Duration> lag = health_.watermarkLag();
    std::vector<Fact> all{{"Pipeline", status_.pipeline.name},
                          {"Window", describeWindows(status_.pipeline.window)}};
    std::ranges::copy(engineFacts(status_), std::back_inserter(all));
    all.insert(
        all.end(),
        {{"Last commit", fmt::format("{} ago, in {}", describeDuration(commitAge()),
                                     describeDuration(status_.run.lastCommitTook))},
         {"Clock", health_.clock ? describeSecond(*health_.clock) + " UTC" : "none yet"},
         {"Watermark", lag ? fmt::format("{} UTC, {} behind", describeSecond(*health_.watermark),
                                         describeDuration(*lag))
                           : "none yet"}});
    std::ranges::copy(factsOf(activity.fates), std::back_inserter(all));
    std::ranges::copy(freshnessFacts(activity), std::back_inserter(all));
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
                {"Size",
                 fmt::format("{} of state in memory, {} on disk", describeBytes(health_.stateBytes),
                             describeBytes(status_.storeBytes))}});
    return all;
  }

  void writePartitions(std::ostream& out) const {
    if (std::ranges::all_of(health_.partitions, &std::string::empty, &PartitionHealth::name))
      return;
    using Row = std::pair<PartitionState, const PartitionHealth*>;
    std::vector<Row> shown;
    for (const PartitionState state : partitionStates(status_))
      shown.emplace_back(state, &health_.partitions[shown.size()]);
    std::ranges::sort(shown, {}, [](const Row& row) {
      return std::tie(row.first, row.second->reached, row.second->name);
    });
    shown.resize(std::min(shown.size(), kPartitionsShown));
    out << "\nPartitions, worst first";
    if (shown.size() < health_.partitions.size()) {
      out << fmt::format(" ({} of {}; --format json has all)", shown.size(),
                         health_.partitions.size());
    }
    out << '\n';
    writeTable(out, status_.pipeline, shown, [&](Columns& columns, const Row& row) {
      const PartitionHealth& each = *row.second;
      columns.text("Partition", each.name.empty() ? "(none)" : each.name);
      columns.text("State", describeState(row.first));
      columns.time("Watermark (UTC)", watermarkOf(each));
      columns.figure("Lag", describeDuration(ageOf(watermarkOf(each)).value_or(Duration())));
      columns.figure("Silent for", describeDuration(ageOf(each.lastHeard).value_or(Duration())));
      columns.count("Records", each.records);
      if (!status_.run.topic) return;
      const PartitionLag* lag = consumerLagOf(status_, each.name);
      columns.figure("Unread", lag != nullptr ? describeCount(lag->records()) : "");
    });
  }

  const Status& status_;
  const Health& health_;
  const std::vector<KeyLoad>& busiestKeys_;
};

}  // namespace

void putPipeline(RowWriter& writer, const PipelineStatus& pipeline) {
  writer.put("name", ValueKind::Text, pipeline.name);
  writer.put("failure", pipeline.status ? ValueKind::Null : ValueKind::Text, pipeline.failure);
  if (!pipeline.status) return writer.put("status", ValueKind::Null, {});
  const std::vector<KeyLoad> noKeys;
  writer.open("status", Nest::Object);
  StatusReport(*pipeline.status, noKeys).putFields(writer);
  writer.close();
}

void writePipelines(std::ostream& out, Format format, std::vector<PipelineStatus> pipelines) {
  sortWorstFirst(pipelines);
  const Pipeline none;
  if (format == Format::Json) {
    for (const PipelineStatus& pipeline : pipelines)
      writeOnlyRow(out, format, [&](RowWriter& writer) { putPipeline(writer, pipeline); });
  } else if (format == Format::Table) {
    writeTable(out, none, pipelines, [](Columns& columns, const PipelineStatus& pipeline) {
      const Diagnosis diagnosis = diagnose(pipeline);
      const std::optional<Status>& status = pipeline.status;
      columns.text("Name", pipeline.name);
      columns.text("Status", nameOf(diagnosis.severity));
      columns.figure("Pending", status ? describeCount(status->pendingEntries()) : "");
      columns.figure("Alerts", status ? describeCount(std::ssize(status->alerts)) : "");
      columns.figure("Requests", status ? describeCount(status->unansweredRequests) : "");
      columns.prose("Headline", diagnosis.headline + ' ' + diagnosis.detail);
    });
  } else {
    writeFieldRows(out, format, none, pipelines,
                   [](Fields& fields, const PipelineStatus& pipeline) {
                     fields.text("name", pipeline.name);
                     fields.object("status", [&] { fields.put(diagnose(pipeline)); });
                   });
  }
}

void writeStatus(std::ostream& out, Format format, const Status& status,
                 const std::vector<KeyLoad>& busiestKeys) {
  const StatusReport report(status, busiestKeys);
  if (format == Format::Table) {
    report.write(out);
  } else {
    writeOnlyRow(out, format, [&](RowWriter& writer) { report.putFields(writer); });
  }
}

}  // namespace tidemark
