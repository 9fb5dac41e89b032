#include "engine/source/dump_replay.h"

#include <absl/strings/str_join.h>

#include <algorithm>

#include "engine/base/text.h"
#include "engine/base/worker_pool.h"
#include "engine/clock/wall_clock.h"
#include "engine/config/topic_list.h"
#include "engine/format/decoder.h"
#include "engine/format/dump/unwrapped.h"
#include "engine/source/partition_merge.h"
#include "engine/source/partition_spill.h"

namespace tidemark {
namespace {

// A pipe that brings less than this in a second has no backlog, whose partitions should be awaited.
constexpr std::size_t kBacklogBytes = std::size_t{256} << 10;
constexpr std::chrono::seconds kBacklogSpan(1);
constexpr std::size_t kMostStrayBytes = std::size_t{32} << 20;

class DumpReplay {
 public:
  DumpReplay(RecordReader& reader, const Conventions& conventions, Feed& feed)
      : reader_(reader),
        feed_(feed),
        payloadDialect_{.conventions = conventions, .schemas = reader.resolver()->schemas()} {}

  void run() {
    struct WorkerBuffer {
      Batch batch;
      Unwrapped lines;
    };
    std::vector<WorkerBuffer> buffers(workerCount());
    const auto take = [&](std::size_t worker) {
      if (!reader_.file().isStream()) feed_.show({"Sorting", reader_.splitter().fractionRead()});
      return reader_.take(buffers[worker].batch, feed_.stop()) != Flow::Ended;
    };
    const auto work = [&](std::size_t worker) {
      buffers[worker].lines = unwrapBatch(buffers[worker].batch, reader_.layout().dialect);
    };
    const auto finish = [&](std::size_t worker) {
      spilled(buffers[worker].lines);
      if (reader_.file().isStream() && isCaughtUp()) mergeShards();
    };
    runWorkers(buffers.size(), {take, work, finish});
    mergeShards();
    if (merge_ && merge_->skipped() > 0) {
      feed_.tell(fmt::format("{} of {} had an offset that was read before, and so did not count.",
                             countOf(merge_->skipped(), "record"), reader_.file().name()));
    }
  }

 private:
  void spilled(const Unwrapped& lines) {
    reader_.takeSchemas(lines);
    for (std::size_t at = 0; at < lines.records.size(); ++at) {
      const RawRecord& raw = lines.records[at];
      if (!spilled_) {
        spilled_.emplace(feed_.context().scratchDirectory);
        spanBegan_ = std::chrono::steady_clock::now();
      }
      bytesInSpan_ += raw.bytes.size();
      if (raw.hasOffset()) {
        RawRecord numbered = raw;
        numbered.partition = shardOf(lines.envelopes[at].topic, raw.partition);
        spilled_->add(numbered);
      } else {
        keepStray(raw);
      }
    }
  }

  // Partitions cannot be numbered until all topics are known, so they are spilled in the order
  // found.
  PartitionId shardOf(std::string_view topic, PartitionId partition) {
    constexpr PartitionId kMostTopics = 100;
    const auto [shard, isNew] =
        shards_.try_emplace({std::string(topic), partition}, std::ssize(shards_));
    if (!isNew) return shard->second;
    if (merge_ && !TopicList(payloadDialect_.topics).indexOf(topic)) {
      throw Error("{} goes on with another topic, \"{}\". Save it to a file first.",
                  reader_.file().name(), printable(topic));
    }
    names_.emplace(topic);
    const bool tooMany = std::ssize(names_) > kMostTopics || partition >= INT32_MAX / kMostTopics;
    if (tooMany || topic.find(',') != std::string_view::npos) {
      throw Error("{} is no dump of up to {} Kafka topics: it has partition {} of \"{}\".",
                  reader_.file().name(), kMostTopics, partition, printable(topic));
    }
    return shard->second;
  }

  void keepStray(RawRecord raw) {
    strayBytes_ += raw.bytes.size() + sizeof(Record);
    if (strayBytes_ > kMostStrayBytes) {
      throw Error(
          "{} begins as a Kafka dump, but by line {} much of it has no partition and offset. Keep "
          "each form in a file of its own.",
          reader_.file().name(), describeCount(raw.line));
    }
    if (!strays_) strays_ = std::make_unique<Batch>();
    raw.pointAt(strays_->text.keep(raw.whole()).data());
    strays_->raw.push_back(raw);
  }

  bool isCaughtUp() {
    const auto now = std::chrono::steady_clock::now();
    if (!spilled_ || now - spanBegan_ < kBacklogSpan) return false;
    spanBegan_ = now;
    return std::exchange(bytesInSpan_, 0) < kBacklogBytes;
  }

  void mergeShards() {
    if (!spilled_) return;
    if (!merge_ && !names_.empty()) {
      payloadDialect_.topics = absl::StrJoin(names_, ",");
      decoder_ = BatchDecoder(payloadDialect_);
      const SourceContext& context = feed_.context();
      merge_.emplace(SourceInfo{feed_.takeSourceId(), reader_.file().name(), payloadDialect_},
                     storedOffsets(context.stored, payloadDialect_.topics), context.clock,
                     feed_.pipeline()->pipeline.watermark.maxFuture);
    }
    const TopicList topics(payloadDialect_.topics);
    const std::vector<PartitionId> filled = spilled_->finish();
    for (const auto& [place, shard] : shards_) {
      if (!std::ranges::binary_search(filled, shard)) continue;
      const PartitionId partition =
          topics.numberOf(topics.indexOf(place.first).value(), place.second);
      shardOfPartition_[partition] = shard;
      merge_->open(partition);
    }
    for (const Time readAt = wallClockNow(); merge_;) {
      throwIfStopped(feed_.stop());
      if (const std::optional<PartitionId> wanted = merge_->advance(readAt)) {
        supply(*wanted);
      } else if (merge_->hasRecords()) {
        deliver(merge_->take());
      } else {
        break;
      }
    }
    spilled_.reset();
    if (strays_) deliverStrays(std::move(strays_));
    if (reader_.file().isStream()) feed_.show({.stage = "Reading", .caughtUp = true});
  }

  void supply(PartitionId partition) {
    std::unique_ptr<Batch> chunk = spilled_->take(shardOfPartition_.at(partition));
    if (!chunk) return merge_->close(partition);
    for (RawRecord& raw : chunk->raw) raw.partition = partition;
    reader_.resolver()->resolveAndSplit(*chunk, feed_.pipeline()->pipeline.source.records,
                                        feed_.stop());
    decoder_.decode(*chunk, feed_.pipeline());
    merge_->add(std::move(chunk));
  }

  void deliver(Delivery delivery) {
    const std::unique_ptr<Batch>& batch = delivery.batch;
    if (batch->records.back().arrival) clock_ = batch->records.back().arrival;
    feed_.prepare(*batch);
    const std::optional<double> done = spilled_ && !reader_.file().isStream()
                                           ? std::optional(spilled_->fractionTaken())
                                           : std::nullopt;
    feed_.deliver(std::move(delivery), done);
  }

  // Lines without an offset are invalid. They are a source of their own, known by their hash, so
  // that reading the dump again does not quarantine them again.
  void deliverStrays(std::unique_ptr<Batch> batch) {
    gatherBytes(*batch);
    Segment segment{.hash = hash128(batch->bytes),
                    .records = std::ssize(batch->raw),
                    .order = ReplayOrder::ByArrival};
    for (const StoredSource& source : feed_.context().stored) {
      const std::optional<Segment> known = Segment::fromPosition(source.position);
      if (known && known->hash == segment.hash) segment.done = std::max(segment.done, known->done);
    }
    if (segment.done >= segment.records) return;
    batch->raw.erase(batch->raw.begin(), batch->raw.begin() + segment.done);
    batch->firstIndex = segment.done;
    SourceInfo source{feed_.takeSourceId(), reader_.file().name(), reader_.layout().dialect};
    source.dialect.schemas = {};
    batch->source = std::make_shared<SourceInfo>(std::move(source));
    BatchDecoder(batch->source->dialect).decode(*batch, feed_.pipeline());
    for (Record& record : batch->records) record.arrival = clock_;
    feed_.announce(batch->source->id, segment);
    deliver({std::move(batch)});
  }

  RecordReader& reader_;
  Feed& feed_;
  Dialect payloadDialect_;

  std::optional<Time> clock_ = feed_.context().clock;

  std::set<std::string> names_;  // of the topics
  std::map<std::pair<std::string, PartitionId>, PartitionId> shards_;
  std::map<PartitionId, PartitionId> shardOfPartition_;
  std::optional<PartitionSpill> spilled_;
  std::unique_ptr<Batch> strays_;
  std::size_t strayBytes_ = 0;
  std::chrono::steady_clock::time_point spanBegan_;
  std::size_t bytesInSpan_ = 0;

  std::optional<PartitionMerge> merge_;
  BatchDecoder decoder_{payloadDialect_};
};

}  // namespace

void replayDump(RecordReader& reader, const Conventions& conventions, Feed& feed) {
  DumpReplay(reader, conventions, feed).run();
}

}  // namespace tidemark
