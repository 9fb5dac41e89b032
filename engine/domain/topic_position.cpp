#include "engine/domain/topic_position.h"

#include <algorithm>

#include "engine/base/hash.h"
#include "engine/base/packing.h"

namespace tidemark {
namespace {

constexpr std::string_view kTopicPositionTag = "topic:";

}  // namespace

bool PartitionMark::holds(std::int64_t offset) const {
  const auto range = std::ranges::upper_bound(ranges_, offset, {}, &Range::to);
  return range != ranges_.end() && range->from <= offset;
}

std::optional<std::int64_t> PartitionMark::next() const {
  return ranges_.empty() ? std::nullopt : std::optional(ranges_.back().to);
}

// Timestamps come first, as the tools that make dumps do not all keep a payload's bytes.
bool RecordPrint::contradicts(const RawRecord& raw) const {
  if (timestamp) return raw.timestamp && raw.timestamp != timestamp;
  return !raw.timestamp && hash64(raw.bytes) != hash;
}

RecordPrint RecordPrint::of(const RawRecord& raw) {
  return {raw.offset, raw.timestamp, raw.timestamp ? 0 : hash64(raw.bytes)};
}

std::optional<RecordPrint> PartitionMark::last() const {
  return lastOffset_ ? std::optional(RecordPrint{*lastOffset_, lastTimestamp_, lastHash_})
                     : std::nullopt;
}

bool PartitionMark::contradicts(const RawRecord& raw) const {
  return raw.offset == lastOffset_ && last()->contradicts(raw);
}

void PartitionMark::cutAt(std::int64_t offset, std::optional<RecordPrint> last) {
  std::erase_if(ranges_, [&](const Range& range) { return range.from > offset; });
  if (!ranges_.empty()) ranges_.back().to = std::min(ranges_.back().to, offset);
  jumpTo(offset);
  lastOffset_ = last ? std::optional(last->offset) : std::nullopt;
  lastTimestamp_ = last.value_or(RecordPrint()).timestamp;
  lastHash_ = last.value_or(RecordPrint()).hash;
}

void PartitionMark::note(const RawRecord& raw, std::optional<Time> arrival) {
  latestArrival_ = std::max(latestArrival_, arrival);
  if (raw.continuesMessage) return;
  cover({std::min(previous_.value_or(raw.offset), raw.offset), raw.offset + 1});
  previous_ = raw.offset;
  if (raw.offset < lastOffset_) return;
  lastOffset_ = raw.offset;
  lastTimestamp_ = raw.timestamp;
  lastHash_ = raw.timestamp ? 0 : hash64(raw.bytes);
}

void PartitionMark::skipTo(std::int64_t offset) {
  const std::int64_t from = next().value_or(offset);
  if (from <= offset) cover({from, offset});
}

void PartitionMark::jumpTo(std::int64_t offset) {
  cover({offset, offset});
  previous_.reset();
}

void PartitionMark::cover(Range range) {
  if (!ranges_.empty() && ranges_.back().from <= range.from && range.from <= ranges_.back().to) {
    ranges_.back().to = std::max(ranges_.back().to, range.to);
    return;
  }
  const auto first = std::ranges::lower_bound(ranges_, range.from, {}, &Range::to);
  auto last = first;
  for (; last != ranges_.end() && last->from <= range.to; ++last) {
    range = {std::min(range.from, last->from), std::max(range.to, last->to)};
  }
  ranges_.insert(ranges_.erase(first, last), range);
}

PartitionMark& TopicPosition::mark(PartitionId partition) {
  const auto found = std::ranges::lower_bound(partitions, partition, {}, &PartitionMark::partition);
  if (found != partitions.end() && found->partition() == partition) return *found;
  return *partitions.emplace(found, partition);
}

std::string TopicPosition::toText() const {
  return std::string(kTopicPositionTag) + pack(*this);
}

std::optional<TopicPosition> TopicPosition::fromText(std::string_view position) {
  if (!position.starts_with(kTopicPositionTag)) return std::nullopt;
  return unpack<TopicPosition>(position.substr(kTopicPositionTag.size()));
}

}  // namespace tidemark
