#include "engine/source/partition_merge.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "engine/base/text.h"
#include "engine/config/topic_list.h"
#include "engine/domain/arrival_time.h"

namespace tidemark {
namespace {

constexpr std::size_t kMergedBatchBytes = std::size_t{1} << 20;
constexpr std::size_t kMergedBatchRecords = 4096;
constexpr int kArrivalLookAhead = 16;
// A flood of records without times must not be held whole in the search for later times.
constexpr std::size_t kMostBytesAhead = std::size_t{32} << 20;

std::optional<Time> arrivalAlone(const Batch& chunk, std::size_t at, Time latestPlausible) {
  return arrivalOfMessage(chunk.records[at], chunk.raw[at], latestPlausible);
}

}  // namespace

TopicPosition storedOffsets(const std::vector<StoredSource>& stored, const std::string& topic) {
  const TopicList wanted(topic);
  TopicPosition all{.topic = topic};
  std::set<std::string> found;
  for (const StoredSource& source : std::views::reverse(stored)) {
    const std::optional<TopicPosition> position = TopicPosition::fromText(source.position);
    if (!position) continue;
    const TopicList read(position->topic);
    for (PartitionMark mark : position->partitions) {
      const std::string& name = read.topicOf(mark.partition());
      const std::optional<PartitionId> index = wanted.indexOf(name);
      if (!index || found.contains(name) || (read.size() > 1 && !mark.next())) continue;
      mark.renumber(wanted.numberOf(*index, read.partitionOf(mark.partition())));
      all.mark(mark.partition()) = mark;
    }
    found.insert(read.names().begin(), read.names().end());
  }
  return all;
}

PartitionMerge::PartitionMerge(SourceInfo source, TopicPosition start, std::optional<Time> clock,
                               Duration maxFuture)
    : source_(std::make_shared<const SourceInfo>(std::move(source))),
      position_(std::move(start)),
      clock_(clock),
      maxFuture_(maxFuture) {
  startBatch();
}

void PartitionMerge::open(PartitionId partition) {
  const auto [found, isNew] = lanes_.try_emplace(partition);
  Lane& lane = found->second;
  if (isNew) lane = {.partition = partition, .added = position_.mark(partition)};
  lane.open = true;
  if (!std::exchange(lane.listed, true)) undecided_.push_back(&lane);
}

void PartitionMerge::add(const std::shared_ptr<Batch>& chunk) {
  if (chunk->raw.empty()) return;
  Lane& lane = lanes_.at(chunk->raw.front().partition);
  bool inRun = false;
  for (std::size_t at = 0; at < chunk->raw.size(); ++at) {
    const RawRecord& raw = chunk->raw[at];
    if (!raw.continuesMessage && lane.added.contradicts(raw)) {
      throw TopicReplaced(
          "Offset {} of partition {} in {} is not the record that this store has read there, so "
          "it comes from another topic, or from one that was made again. Use another store with "
          "--store.",
          raw.offset, TopicList(position_.topic).nameOf(raw.partition), printable(source_->name));
    }
    if (raw.continuesMessage ? !inRun : lane.added.holds(raw.offset)) {
      ++skipped_;
      inRun = false;
      continue;
    }
    lane.added.note(raw, std::nullopt);
    if (!std::exchange(inRun, true)) lane.runs.push_back({chunk, at});
    lane.runs.back().end = at + 1;
  }
}

void PartitionMerge::close(PartitionId partition) {
  lanes_.at(partition).open = false;
}

void PartitionMerge::skipTo(PartitionId partition, std::int64_t offset) {
  position_.mark(partition).skipTo(offset);
  if (!hasRecords()) beforeBatch_ = position_;
}

void PartitionMerge::jumpTo(PartitionId partition, std::int64_t offset) {
  position_.mark(partition).jumpTo(offset);
  if (!hasRecords()) beforeBatch_ = position_;
}

bool PartitionMerge::isFull() const {
  return (batchBytes_ >= kMergedBatchBytes || batch_->raw.size() >= kMergedBatchRecords) &&
         midMessage_ == nullptr;
}

std::optional<PartitionId> PartitionMerge::advance(Time readAt) {
  while (!isFull()) {
    if (midMessage_ != nullptr) {
      const std::optional<Time> arrival = arrivalOfFirst(*midMessage_, readAt);
      if (!arrival) return midMessage_->partition;
      moveFirst(*midMessage_, *arrival, readAt);
      continue;
    }
    for (; !undecided_.empty(); undecided_.pop_back()) {
      Lane& lane = *undecided_.back();
      if (lane.runs.empty() && !lane.open) {
        lane.listed = false;
        continue;
      }
      const std::optional<Time> arrival = arrivalOfFirst(lane, readAt);
      if (!arrival) return lane.partition;
      heads_.push({*arrival, lane.partition, &lane});
    }
    if (heads_.empty()) break;
    const Head head = heads_.top();
    heads_.pop();
    moveFirst(*head.lane, head.arrival, readAt);
    undecided_.push_back(head.lane);
  }
  return std::nullopt;
}

std::optional<Time> PartitionMerge::arrivalOfFirst(const Lane& lane, Time readAt) {
  if (lane.runs.empty()) return std::nullopt;
  const Run& run = lane.runs.front();
  const std::optional<Time> own = arrivalAlone(*run.chunk, run.at, readAt + maxFuture_);
  if (!own) return kDistantPast;
  const std::optional<Time> latest = position_.mark(lane.partition).latestArrival();
  if (latest && *own <= *latest + maxFuture_) return own;
  const std::optional<bool> wild = isWild(lane, *own, readAt);
  if (!wild) return std::nullopt;
  return *wild ? kDistantPast : own;
}

// Of the lane's first record, which is far ahead of all before it.
std::optional<bool> PartitionMerge::isWild(const Lane& lane, Time arrival, Time readAt) const {
  constexpr std::size_t kBytesOnceDecoded = 256;

  int lookAhead = 0;
  std::size_t bytes = 0;
  for (const Run& run : lane.runs) {
    for (std::size_t at = run.at + (&run == &lane.runs.front() ? 1 : 0); at < run.end; ++at) {
      if (const std::optional<Time> later = arrivalAlone(*run.chunk, at, readAt + maxFuture_)) {
        if (arrival <= *later + maxFuture_) return false;
        if (++lookAhead == kArrivalLookAhead) return true;
      }
      bytes += run.chunk->raw[at].bytes.size() + kBytesOnceDecoded;
      if (bytes > kMostBytesAhead) return false;
    }
  }
  return lane.open ? std::nullopt : std::optional(false);
}

// A record is stored as arriving at the clock, if that is later, so the journal needs no ticks.
void PartitionMerge::moveFirst(Lane& lane, Time arrival, Time readAt) {
  Run& run = lane.runs.front();
  const Batch& chunk = *run.chunk;

  if (!std::exchange(run.inBatch, true)) batch_->parts.push_back(run.chunk);
  RawRecord& raw = batch_->raw.emplace_back(chunk.raw[run.at]);
  Record& record = batch_->records.emplace_back(chunk.records[run.at]);
  if (record.eventRepeat != Recurrence()) {
    record.arrival = statedArrival(record, raw, readAt + maxFuture_);
    record.arrivalRepeat = {};
    RepeatedTimes{.lastEvent = clock_}.decide(record, raw, maxFuture_);
    if (!record.arrival && arrival != kDistantPast) arrival = *record.eventTime;
  }
  if (arrival != kDistantPast) noteTick(arrival);
  record.arrival = clock_;
  batchBytes_ += chunk.raw[run.at].bytes.size();
  position_.mark(lane.partition).note(chunk.raw[run.at], clock_);
  ++run.at;
  midMessage_ = run.at < run.end && chunk.raw[run.at].continuesMessage ? &lane : nullptr;
  if (run.at == chunk.raw.size()) {
    // Only its text is still needed, while the merged batch waits for the engine.
    run.chunk->raw = std::vector<RawRecord>();
    run.chunk->records = std::vector<Record>();
  }
  if (run.at == run.end) lane.runs.pop_front();
}

Delivery PartitionMerge::take() {
  std::unique_ptr<Batch> batch = std::move(batch_);
  gatherBytes(*batch);
  if (!batch->parts.empty()) {
    // If any part is stale, the whole is decoded again.
    batch->pipelineVersion =
        (*std::ranges::min_element(batch->parts, {}, &Batch::pipelineVersion))->pipelineVersion;
  }
  auto positionAfter = [before = beforeBatch_, after = position_,
                        &merged = *batch](std::size_t count) {
    if (count == merged.raw.size()) return after.toText();
    TopicPosition position = before;
    for (std::size_t at = 0; at < count; ++at)
      position.mark(merged.raw[at].partition).note(merged.raw[at], merged.records[at].arrival);
    return position.toText();
  };
  merged_ += std::ssize(batch->raw);
  startBatch();
  if (!batch->raw.empty()) {
    batch_->raw.reserve(batch->raw.size());
    batch_->records.reserve(batch->raw.size());
  }
  return {std::move(batch), std::move(positionAfter)};
}

void PartitionMerge::startBatch() {
  batch_ = std::make_unique<Batch>();
  batch_->source = source_;
  batch_->firstIndex = merged_;
  beforeBatch_ = position_;
  batchBytes_ = 0;
  for (auto& [partition, lane] : lanes_) {
    if (!lane.runs.empty()) lane.runs.front().inBatch = false;
  }
}

}  // namespace tidemark
