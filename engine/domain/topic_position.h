#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "engine/base/error.h"
#include "engine/domain/record.h"

namespace tidemark {

// Enough of a stored record to know it again.
struct RecordPrint {
  std::int64_t offset = 0;
  std::optional<Time> timestamp;
  std::uint64_t hash = 0;  // only where there is no timestamp

  [[nodiscard]] static RecordPrint of(const RawRecord& raw);
  // Of a record with the same offset.
  [[nodiscard]] bool contradicts(const RawRecord& raw) const;
};

// Each partition's last stored records, by offset.
using PartitionTails = std::map<PartitionId, std::vector<RecordPrint>>;

// What a store has of one partition.
class PartitionMark {
 public:
  PartitionMark() = default;
  explicit PartitionMark(PartitionId partition) : partition_(partition) {}

  [[nodiscard]] PartitionId partition() const { return partition_; }
  void renumber(PartitionId partition) { partition_ = partition; }
  [[nodiscard]] bool holds(std::int64_t offset) const;
  // The offset after all that it holds, if reading has begun.
  [[nodiscard]] std::optional<std::int64_t> next() const;
  [[nodiscard]] std::optional<Time> latestArrival() const { return latestArrival_; }

  // The record with the highest offset, by which a topic that was made again is told from the old.
  [[nodiscard]] std::optional<std::int64_t> lastOffset() const { return lastOffset_; }
  [[nodiscard]] std::optional<Time> lastTimestamp() const { return lastTimestamp_; }
  [[nodiscard]] std::optional<RecordPrint> last() const;
  [[nodiscard]] bool contradicts(const RawRecord& raw) const;

  // Offsets that one run passes over are gaps in the partition itself, so they count as held.
  void note(const RawRecord& raw, std::optional<Time> arrival);
  // Nothing is to be read from next() up to `offset`.
  void skipTo(std::int64_t offset);
  // Reading goes on at `offset`. What lies between is not held, so a dump can still bring it.
  void jumpTo(std::int64_t offset);
  // The partition has lost what it had from `offset` on. `last` is a record that it still has.
  void cutAt(std::int64_t offset, std::optional<RecordPrint> last);

  static auto packed(auto& self) {
    return std::tie(self.partition_, self.ranges_, self.latestArrival_, self.lastOffset_,
                    self.lastTimestamp_, self.lastHash_);
  }

 private:
  struct Range {
    std::int64_t from = 0;
    std::int64_t to = 0;

    static auto packed(auto& self) { return std::tie(self.from, self.to); }
  };

  void cover(Range range);

  PartitionId partition_ = 0;
  std::vector<Range> ranges_;  // ascending and apart; dumps may come in any order
  std::optional<Time> latestArrival_;
  std::optional<std::int64_t> lastOffset_;
  std::optional<Time> lastTimestamp_;
  std::uint64_t lastHash_ = 0;            // only where there is no timestamp
  std::optional<std::int64_t> previous_;  // the offset that this run noted last
};

// All that a store has of a topic, from the topic itself and from dumps of it.
struct TopicPosition {
  std::string topic;                      // a TopicList; empty for dumps that name none
  std::vector<PartitionMark> partitions;  // by partition

  // Adds it if it is new.
  [[nodiscard]] PartitionMark& mark(PartitionId partition);

  // As a source's position.
  [[nodiscard]] std::string toText() const;
  // Nothing for the position of another kind of source.
  [[nodiscard]] static std::optional<TopicPosition> fromText(std::string_view position);

  static auto packed(auto& self) { return std::tie(self.topic, self.partitions); }
};

}  // namespace tidemark
