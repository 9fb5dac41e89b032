#include "engine/flink/topic_events.h"

#include <deque>

#include "engine/clock/wall_clock.h"
#include "engine/domain/health.h"
#include "engine/flink/record_rules.h"
#include "engine/format/decoder.h"
#include "engine/format/schema/schema_resolver.h"
#include "engine/kafka/topic_reader.h"

namespace tidemark {

std::optional<std::size_t> TopicEvents::stretchOf(const RawRecord& raw) const {
  for (std::size_t at = 0; at < position_.stretches.size(); ++at) {
    const Offsets& ends = position_.stretches[at].ends;
    if (raw.partition < std::ssize(ends) && raw.offset < ends[raw.partition]) return at;
  }
  return std::nullopt;
}

bool TopicEvents::visit(Time from, const Progress& progress,
                        const std::function<void(const Record&, const RawRecord&)>& take) const {
  if (pipelines_.empty()) return false;
  const std::atomic<bool> never = false;
  SchemaResolver resolver(source_);
  std::deque<Decoder> decoders;
  std::vector<JobRecordRules> rules;
  for (std::size_t at = 0; at < pipelines_.size(); ++at) {
    decoders.emplace_back(pipelines_[at],
                          Dialect{.conventions = position_.stretches[at].conventions,
                                  .topics = source_.topic,
                                  .schemas = resolver.schemas()});
    rules.emplace_back(pipelines_[at]);
  }
  TopicLink link(source_.cluster, source_.topic, "", never);
  const TopicShape shape = shapeOf(link.observer(), link.topics());
  const Offsets firsts =
      shape.gather(std::bind_front(&KafkaClient::firstOffsets, &link.observer()));
  const Offsets starts = shape.gather([&](const std::string& topic, PartitionId partitions) {
    return link.committed().offsetsAt(topic, partitions, std::max(from, Time()));
  });
  ReadingPlan plan{.untilEnd = true, .giveUpAfter = std::chrono::seconds(10)};
  Offsets ends = position_.ends();
  ends.resize(starts.size());
  const auto& begun = position_.starts;
  bool mayLackSome = false;
  std::int64_t toRead = 0;
  for (PartitionId at = 0; at < std::ssize(starts); ++at) {
    const std::int64_t firstOfJob = at < std::ssize(begun) ? begun[at].value_or(0) : 0;
    const std::int64_t start = std::max(starts[at], firstOfJob);
    plan.position.mark(at).jumpTo(start);
    mayLackSome |= firsts[at] > firstOfJob && starts[at] == firsts[at];
    toRead += std::max<std::int64_t>(ends[at] - start, 0);
  }
  TopicReader reader(link, std::move(plan), never);
  for (std::int64_t read = 0; const std::optional<Delivery> delivery = reader.next();) {
    Batch& batch = *delivery->batch;
    read += std::ssize(batch.raw);
    if (progress) progress("Reading the topic", std::min(ratioOf(read, toRead), 1.0));
    resolver.resolveAndSplit(batch, source_.records, never);
    const Time now = wallClockNow();
    for (RawRecord& raw : batch.raw) {
      const std::optional<std::size_t> stretch = stretchOf(raw);
      if (!stretch) continue;
      Record record = decoders[*stretch].decode(raw, batch.text);
      rules[*stretch].settle(record, raw, now);
      if (record.kind == RecordKind::Event && !rules[*stretch].isFuture(record)) take(record, raw);
    }
  }
  return mayLackSome;
}

}  // namespace tidemark
