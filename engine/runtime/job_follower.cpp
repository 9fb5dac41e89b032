#include "engine/runtime/job_follower.h"

#include "engine/base/packing.h"
#include "engine/clock/wall_clock.h"
#include "engine/config/job_settings.h"
#include "engine/config/pipeline_file.h"
#include "engine/flink/job_input.h"
#include "engine/flink/record_rules.h"
#include "engine/store/audit_table.h"
#include "engine/store/catalog.h"
#include "engine/store/job_tables.h"

namespace tidemark {

JobFollower::JobFollower(Database& db, StoreLedger& ledger, Engine& engine, VolumeWatch& volumes)
    : db_(db),
      ledger_(ledger),
      engine_(engine),
      volumes_(volumes),
      position_(storedJobPosition(db)) {}

void JobFollower::take(const JobMessages& read) {
  for (const JobMessage& message : read.messages) take(message, read.schemas);
  // With the schemas that their entries need.
  for (const auto& [stretch, reading] : readings_) saveSource(db_, reading.source, "");
  storeJobPosition(db_, position_);
}

void JobFollower::take(const JobMessage& message, const SchemaSet& schemas) {
  if (const auto* unreadable = std::get_if<UnreadableMessage>(&message.body))
    return noteFault(message, "could not be read: " + unreadable->fault);
  if (const auto* first = std::get_if<JobStart>(&message.body)) return start(message, *first);
  auto& marks = position_.marks;
  const bool isKnown = message.partition < std::ssize(marks) &&
                       message.subtask < std::ssize(marks[message.partition]);
  if (!isKnown || !marks[message.partition][message.subtask].started) {
    return noteFault(message,
                     "came before its subtask's start, which Kafka may have deleted. Restart the "
                     "job from a savepoint, and it sends that again");
  }
  SubtaskMark& mark = marks[message.partition][message.subtask];
  if (const auto* total = std::get_if<JobTotal>(&message.body)) return take(message, *total);
  if (const auto* held = std::get_if<JobHeld>(&message.body)) return take(mark, *held, schemas);
  if (const auto* answer = std::get_if<JobAnswer>(&message.body))
    return noteJobAnswer(db_, *answer);
  const auto& progress = std::get<JobProgress>(message.body);
  followChain(message, mark, progress.after);
  take(mark, progress);
  followSlowest();
}

void JobFollower::start(const JobMessage& message, const JobStart& start) {
  if (message.subtask >= start.parallelism || message.partition >= start.partitions)
    return noteFault(message, "is the start of a subtask, or in a partition, that its job lacks");
  const std::size_t stretch = stretchOf(start);
  if (position_.firstPartitions == 0) position_.firstPartitions = start.partitions;
  position_.marks.resize(std::max<std::size_t>(position_.marks.size(), start.partitions));
  position_.job = start.job;
  position_.checkpointEvery = start.checkpointEvery;
  std::vector<SubtaskMark>& marks = position_.marks[message.partition];
  if (std::ssize(marks) != start.parallelism) {
    // Each new subtask has keys from any of the old ones, so their watermarks no longer hold.
    const bool wasAdded = marks.empty() && message.partition >= position_.firstPartitions;
    std::int64_t last = wasAdded ? start.after : 0;
    for (const SubtaskMark& old : marks) last = std::max(last, old.checkpoint);
    marks.assign(start.parallelism, {.checkpoint = last, .heardAt = start.at});
  }
  SubtaskMark& mark = marks[message.subtask];
  followChain(message, mark, start.after);
  mark.started = true;
  mark.stretch = stretch;
}

std::size_t JobFollower::stretchOf(const JobStart& start) {
  const Pipeline job = parseStoredPipeline(start.pipeline);
  const std::string settings = formatJobSettings(job);
  std::int64_t version = currentPipeline(db_).version;
  while (version > 0 && formatJobSettings(pipelineOfVersion(db_, version)) != settings) --version;
  if (version == 0) refuseJob(job, engine_.pipeline());

  std::vector<JobStretch>& stretches = position_.stretches;
  // One partition may bring a start after another has brought the next.
  const auto later = std::ranges::upper_bound(stretches, start.after, {}, &JobStretch::after);
  if (later != stretches.begin()) {
    const JobStretch& last = *std::prev(later);
    const bool isSame = pack(last.conventions) == pack(start.conventions) &&
                        formatJobSettings(pipelineOfVersion(db_, last.pipelineVersion)) == settings;
    if (isSame || later != stretches.end()) return std::prev(later) - stretches.begin();
  }
  const std::string& topic = engine_.pipeline().source.topic;
  const SourceInfo source{storedSources(db_).back().info.id + 1,
                          topic,
                          {.conventions = start.conventions, .topics = topic}};
  saveSource(db_, source, "");
  stretches.push_back({start.after, version, start.conventions, source.id});
  return stretches.size() - 1;
}

void JobFollower::followChain(const JobMessage& message, SubtaskMark& mark, std::int64_t after) {
  if (after < mark.checkpoint) {
    throw Error(
        "The Flink job went on from {}, but this store has its messages up to checkpoint {}, and "
        "would count records twice (partition {}, offset {} of {}). What was counted before is "
        "saved. Begin again with a new job, other topics in [flink] and a new store.",
        after == 0 ? "nothing" : fmt::format("checkpoint {}", after), mark.checkpoint,
        message.partition, message.offset, engine_.pipeline().flink.topic);
  }
  if (after > mark.checkpoint) {
    noteFault(message, fmt::format("follows checkpoint {}, and nothing has come since {}. Kafka "
                                   "deleted the rest, or aborted its transaction",
                                   after, mark.checkpoint));
  }
  mark.checkpoint = after;
}

void JobFollower::take(const JobMessage& message, const JobTotal& total) {
  const auto& [window, key] = total.windowKey;
  if (engine_.windowOf(window.from) != window)
    return noteFault(message, "is the total of a window that this pipeline does not have");
  const std::optional<std::int64_t> events = engine_.takeTotal(total);
  if (!events) return noteFault(message, "is the total of a window that had closed");
  if (!engine_.pipeline().alerts[AlertKind::VolumeDrop].off)
    volumes_.count(key, *engine_.clock(), engine_.pipeline(), *events);
}

// It is read again here, so that an entry's values come from the store's own decoder.
void JobFollower::take(const SubtaskMark& mark, const JobHeld& held, const SchemaSet& schemas) {
  const JobStretch& stretch = position_.stretches[mark.stretch];
  holding_ = &readings_[mark.stretch];
  if (!holding_->decoder) {
    holding_->source = sourceInfo(db_, stretch.source);
    holding_->source.dialect.schemas = schemas;
    holding_->decoder = std::make_unique<Decoder>(pipelineOfVersion(db_, stretch.pipelineVersion),
                                                  holding_->source.dialect);
  }
  const RawRecord& raw = held.raw;
  text_.clear();
  Record record = holding_->decoder->decode(raw, text_);
  Reason reason = held.reason;
  const bool fits = record.kind == RecordKind::Event ||
                    (record.kind == RecordKind::Heartbeat && reason == Reason::Future);
  if (record.kind != RecordKind::Invalid && (!fits || reason == Reason::Invalid)) {
    record.kind = RecordKind::Invalid;
    record.cause = held.cause.empty() ? "the job could not count it" : held.cause;
    if (held.cause == JobRecordRules::kCurrencyUnknown) record.amount.reset();
  }
  if (record.kind == RecordKind::Invalid) reason = Reason::Invalid;
  ledger_.setOrigin(stretch.source, stretch.pipelineVersion);
  engine_.takeHeld(record, raw, reason, held.arrival);
}

void JobFollower::take(SubtaskMark& mark, const JobProgress& progress) {
  mark.checkpoint = progress.checkpoint;
  mark.watermark = std::max(mark.watermark, progress.watermark);
  mark.closed = std::max(mark.closed, progress.closed);
  mark.heardAt = progress.at;
  std::vector<std::int64_t>& ends = position_.stretches[mark.stretch].ends;
  auto& starts = position_.starts;
  for (const PartitionProgress& read : progress.partitions) {
    const auto at = static_cast<std::size_t>(read.partition);
    ends.resize(std::max(ends.size(), at + 1));
    starts.resize(std::max(starts.size(), at + 1));
    ends[at] = std::max(ends[at], read.next);
    starts[at] = std::min(starts[at].value_or(read.first), read.first);
  }
  const TopicList topics(engine_.pipeline().source.topic);
  engine_.takeCounts(progress, [&](PartitionId partition) { return topics.nameOf(partition); });
}

// A window may close only once each partition has brought each subtask's last total of it.
void JobFollower::followSlowest() {
  std::optional<Time> watermark = kDistantFuture;
  std::optional<Time> closed = kDistantFuture;
  for (const std::vector<SubtaskMark>& marks : position_.marks) {
    if (marks.empty()) return;
    for (const SubtaskMark& mark : marks) {
      watermark = std::min(watermark, mark.watermark);
      closed = std::min(closed, mark.closed);
    }
  }
  if (!watermark) return;
  const Frontiers& reached = engine_.frontiers();
  const bool hasMoved = watermark > reached.complete || closed > reached.closed;
  if (!hasMoved && !position_.isBetweenCheckpoints()) return;
  // Or one wrong message would close every window, and settle every result, for good.
  const Time latest = wallClockNow() + engine_.pipeline().watermark.maxFuture;
  engine_.followJob(std::min(*watermark, latest), closed.value_or(kDistantPast));
}

void JobFollower::noteFault(const JobMessage& message, std::string_view fault) {
  constexpr Duration kAuditEvery = std::chrono::minutes(1);
  const Time now = wallClockNow();
  if (position_.faultAt && now - *position_.faultAt < kAuditEvery) return;
  position_.faultAt = now;
  position_.fault =
      fmt::format("The message at partition {}, offset {} of {} {}.", message.partition,
                  message.offset, engine_.pipeline().flink.topic, fault);
  appendAudit(db_, {.clock = engine_.clock(),
                    .by = "flink",
                    .action = Action::RecordsLost,
                    .note = position_.fault});
}

JobReport JobFollower::report(std::int64_t pipelineVersion) {
  JobReport job{.id = position_.job,
                .checkpoint = INT64_MAX,
                .checkpointEvery = position_.checkpointEvery,
                .heardAt = wallClockNow(),
                .faultAt = position_.faultAt,
                .fault = position_.fault};
  for (const std::vector<SubtaskMark>& marks : position_.marks) {
    job.parallelism = std::max(job.parallelism, static_cast<std::int32_t>(marks.size()));
    for (const SubtaskMark& mark : marks) {
      job.checkpoint = std::min(job.checkpoint, mark.checkpoint);
      job.heardAt = std::min(job.heardAt, mark.heardAt);
    }
  }
  if (job.id.empty()) job.checkpoint = 0;
  const std::pair versions(
      position_.stretches.empty() ? 0 : position_.stretches.back().pipelineVersion,
      pipelineVersion);
  if (std::exchange(comparedVersions_, versions) != versions && versions.first != 0)
    otherSettings_ =
        describeJobDifferences(pipelineOfVersion(db_, versions.first), engine_.pipeline());
  job.otherSettings = otherSettings_;
  reportUnansweredChecks(db_, job);
  return job;
}

}  // namespace tidemark
