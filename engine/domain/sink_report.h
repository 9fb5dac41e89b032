#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "engine/base/time.h"
#include "engine/domain/record.h"

namespace tidemark {

// Numbers one publication of a store's history. Messages that have none count as generation 0.
using Generation = std::int64_t;

// A message that a store wrote, by which it can tell that the topic is still the same one.
struct WrittenMessage {
  PartitionId partition = 0;
  std::int64_t offset = 0;
  std::uint64_t hash = 0;

  static auto packed(auto& self) { return std::tie(self.partition, self.offset, self.hash); }
};

// What a store knows of one output of its sink: a topic, or a table.
struct SinkPosition {
  std::string name;
  std::int64_t published = 0;  // the output has all revisions, or all entries, up to this id
  std::int64_t waiting = 0;
  std::int64_t skipped = 0;          // of those published, as the output can never take them
  std::optional<Time> waitingSince;  // of the oldest that waits, on the wall clock

  std::string place;  // a cluster's id, or a database; empty until it has been inspected
  std::vector<Generation> generations;  // all that this store has started, the present one last
  std::vector<std::string> metrics;     // the names for which the output has been inspected

  // A take-over replaces generations up to this one. Their results are strays until this store has
  // published them again or retracted them. None is left with a start in [sweptFrom, nextStray).
  std::optional<Generation> replaced;
  Time sweptFrom = kDistantPast;
  Time nextStray = kDistantFuture;

  // Only for a topic.
  std::vector<std::int64_t> inspected;  // by partition: what lies before these offsets is known
  std::optional<WrittenMessage> lastWritten;
  // How many partitions it had before. Results up to `movedUpTo` may have been written by those.
  std::vector<PartitionId> formerPartitions;
  std::int64_t movedUpTo = 0;

  [[nodiscard]] Generation generation() const {
    return generations.empty() ? 0 : generations.back();
  }
  [[nodiscard]] bool hasStarted(Generation generation) const {
    return std::ranges::count(generations, generation) > 0;
  }
  static auto packed(auto& self) {
    return std::tie(self.name, self.published, self.waiting, self.skipped, self.waitingSince,
                    self.place, self.generations, self.metrics, self.replaced, self.sweptFrom,
                    self.nextStray, self.inspected, self.lastWritten, self.formerPartitions,
                    self.movedUpTo);
  }
};

// It outlasts the run, and an output's removal: a position is current only while Pipeline::sink
// names its output.
struct SinkReport {
  std::string brokers;
  SinkPosition revisions;
  SinkPosition deadLetters;
  std::optional<Time> downSince;
  std::string problem;  // why it is down: a sentence, with no secret in it
  std::optional<Time> lastSkippedAt;
  SinkPosition table;
  // Since when publishing has stopped, as another store writes this metric, and how that is known.
  std::optional<Time> takenSince;
  std::string takenBecause;

  [[nodiscard]] bool isFailing() const { return downSince || takenSince; }
  [[nodiscard]] std::int64_t waiting() const {
    return revisions.waiting + deadLetters.waiting + table.waiting;
  }
  [[nodiscard]] Time waitingSince() const {
    return std::min({revisions.waitingSince.value_or(kDistantFuture),
                     deadLetters.waitingSince.value_or(kDistantFuture),
                     table.waitingSince.value_or(kDistantFuture)});
  }
  [[nodiscard]] std::int64_t skipped() const {
    return revisions.skipped + deadLetters.skipped + table.skipped;
  }
  static auto packed(auto& self) {
    return std::tie(self.brokers, self.revisions, self.deadLetters, self.downSince, self.problem,
                    self.lastSkippedAt, self.table, self.takenSince, self.takenBecause);
  }
};

}  // namespace tidemark
