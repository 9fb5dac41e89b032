#include "engine/flink/job_counter.h"

#include "engine/config/job_settings.h"
#include "engine/windowing/fate_rules.h"

namespace tidemark {

JobCounter::JobCounter(const JobPlan& plan, Subtask subtask, Frontier restored, Time now)
    : subtask_(std::move(subtask)),
      partitions_(plan.partitions),
      allowed_(plan.pipeline.lateness.allowed),
      grid_(plan.pipeline.window),
      text_(plan.pipeline),
      frontier_(restored) {
  const JobStart start{.job = subtask_.job,
                       .parallelism = subtask_.parallelism,
                       .partitions = partitions_,
                       .after = frontier_.checkpoint,
                       .checkpointEvery = subtask_.checkpointEvery,
                       .at = now,
                       .pipeline = formatJobSettings(plan.pipeline),
                       .conventions = plan.dialect.conventions};
  for (PartitionId partition = 0; partition < partitions_; ++partition)
    write(partition, {.body = start});
}

void JobCounter::add(std::string_view itemBytes) {
  const JobItem item = JobItem::of(itemBytes);
  const auto& [header, body] = item;
  if (header.owner != 0)
    return write(body.entry,
                 {.body = JobAnswer{std::string(body.request), body.entry, header.answer}});
  notePartition(item);
  if (const std::optional<Reason> reason = decide(item)) hold(body, *reason);
}

// Gives a reason if it is to be held.
std::optional<Reason> JobCounter::decide(const JobItem& item) {
  const ItemBody& body = item.body;
  if (body.kind == RecordKind::Invalid) return Reason::Invalid;
  if (body.kind == RecordKind::Heartbeat && body.isFuture) return Reason::Future;
  if (body.kind != RecordKind::Event) {
    progress_.fates.add(body.kind == RecordKind::Filtered ? Fate::Filtered : Fate::Heartbeat);
    return std::nullopt;
  }
  const IdAnswer answer = item.header.answer;
  const Window window = grid_.windowOf(body.eventTime);
  const Verdict verdict = judgeEvent(
      body.isFuture,
      [&] {
        const Frontiers frontiers{.complete = frontier_.watermark, .closed = frontier_.closed};
        return answer == IdAnswer::Expired ? Stage::Expired : frontiers.stageOf(window);
      },
      [&] {
        if (answer == IdAnswer::New) return IdStatus::New;
        return answer == IdAnswer::Duplicate ? IdStatus::Duplicate : IdStatus::Conflict;
      });
  if (verdict.fate == Fate::Quarantined) return verdict.reason;
  progress_.fates.add(verdict.fate);
  if (verdict.fate != Fate::Duplicate) count(item, window);
  return std::nullopt;
}

void JobCounter::count(const JobItem& item, Window window) {
  const ItemBody& body = item.body;
  const auto [found, isNew] = changes_.try_emplace(item.header.route);
  JobTotal& added = found->second;
  if (isNew) added = {.windowKey = {window, Key(body.key)}, .clock = body.arrival};
  readEventTotals(body.amount, body.measures, CountedAs::Record, event_);
  added.totals += event_;
  added.clock = std::max(added.clock, body.arrival);
  firstChangedEnd_ = std::min(firstChangedEnd_, window.to);
  progress_.lateness.add(body.arrival - body.eventTime);
}

void JobCounter::hold(const ItemBody& body, Reason reason) {
  RawRecord raw{.bytes = body.whole.substr(body.contextSize),
                .offset = body.offset,
                .partition = body.partition,
                .timestamp = body.timestamp,
                .contextSize = body.contextSize};
  raw.setMarks(body.marks);
  write(body.offset, {.body = JobHeld{reason, body.cause, body.arrival, raw}});
}

void JobCounter::notePartition(const JobItem& item) {
  const PartitionProgress alone{item.body.partition, item.body.offset};
  PartitionProgress& partition = read_.try_emplace(alone.partition, alone).first->second;
  partition.first = std::min(partition.first, item.body.offset);
  partition.next = std::max(partition.next, item.body.offset + 1);
  progress_.clock = std::max(progress_.clock, std::optional(item.body.arrival));
  if (item.header.reached == ItemHeader::kNoTime) return;
  ++partition.records;
  partition.reached = std::max(partition.reached, std::optional(fromMillis(item.header.reached)));
}

void JobCounter::advance(Time watermark) {
  frontier_.watermark = std::max(frontier_.watermark, watermark);
  frontier_.closed = std::max(frontier_.closed, watermark - allowed_);
}

std::vector<JobCounter::Change> JobCounter::takeChanges() {
  std::vector<Change> taken;
  taken.reserve(changes_.size());
  for (auto& [route, added] : changes_) taken.push_back({route, std::move(added)});
  changes_.clear();
  firstChangedEnd_ = kDistantFuture;
  return taken;
}

std::string JobCounter::send(Change change, std::string_view stored) {
  if (!stored.empty()) change.added.totals += unpack<Totals>(stored);
  std::string state = pack(change.added.totals);
  write(change.route.high, {.body = std::move(change.added)});
  return state;
}

void JobCounter::finishCheckpoint(std::int64_t checkpoint, Time now) {
  JobProgress bare{.after = std::exchange(frontier_.checkpoint, checkpoint),
                   .checkpoint = checkpoint,
                   .at = now};
  if (frontier_.watermark > kDistantPast) {
    bare.watermark = frontier_.watermark;
    bare.closed = frontier_.closed;
  }
  JobProgress full = bare;
  full.clock = progress_.clock;
  full.fates = progress_.fates;
  full.lateness = std::exchange(progress_, {}).lateness;
  for (const auto& [number, partition] : std::exchange(read_, {}))
    full.partitions.push_back(partition);
  for (PartitionId partition = 0; partition < partitions_; ++partition)
    write(partition, {.body = partition == subtask_.index % partitions_ ? full : bare});
}

void JobCounter::write(std::uint64_t spread, JobMessage message) {
  message.subtask = subtask_.index;
  outgoing_.push_back({static_cast<PartitionId>(spread % partitions_), text_.format(message)});
}

}  // namespace tidemark
