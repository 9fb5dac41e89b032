#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "engine/domain/dialect.h"
#include "engine/domain/health.h"
#include "engine/domain/record.h"

// What a Flink job and its store tell each other. docs/flink-messages.md has the rules, and
// flink/message_text.h the JSON.

namespace tidemark {

// The first message of a subtask in each partition, whenever the job starts or recovers.
struct JobStart {
  std::string job;  // Flink's id
  std::int32_t parallelism = 1;
  PartitionId partitions = 1;  // that it writes to
  std::int64_t after = 0;      // the checkpoint that it goes on from, or 0
  Duration checkpointEvery{};
  Time at;               // on its wall clock
  std::string pipeline;  // see formatJobSettings()
  Conventions conventions;
};

// All that the job has counted in a window and key.
struct JobTotal {
  WindowKey windowKey;
  Totals totals;
  Time clock;  // the latest arrival among its records
};

// A record that the job could not count. Its texts belong to someone else.
struct JobHeld {
  Reason reason = Reason::Invalid;
  std::string_view cause;  // of an invalid one
  Time arrival;
  RawRecord raw;  // once it has been parsed, Batch::kPadding follows its bytes
};

// What one subtask had from a partition of the source since its last checkpoint.
struct PartitionProgress {
  PartitionId partition = 0;
  std::int64_t first = 0;       // the offset of its first record
  std::int64_t next = 0;        // the offset after its last record
  std::int64_t records = 0;     // of those that move the watermark
  std::optional<Time> reached;  // by them
};

// Behind all that a subtask has sent up to a checkpoint, in each partition.
struct JobProgress {
  std::int64_t after = 0;  // its checkpoint before this one
  std::int64_t checkpoint = 0;
  Time at;
  std::optional<Time> watermark;
  std::optional<Time> closed;  // no more totals follow for windows that end by then

  // These are since `after`, and are in only one of its copies. They leave out held records.
  std::optional<Time> clock;
  FateCounts fates;
  Histogram lateness;
  std::vector<PartitionProgress> partitions;
};

enum class IdAnswer : std::uint8_t { New, Duplicate, Conflict, Expired };
template <>
inline constexpr auto kNames<IdAnswer> = std::array{"new", "duplicate", "conflict", "expired"};

// An entry that a decision would bring in, and that has not passed the duplicate check.
struct IdCheck {
  std::string request;
  EntryId entry = 0;
  // Stands for the entry's record. The job says `new` again to the one that it said it to first,
  // so a check can be sent twice.
  std::uint64_t owner = 0;
  HashedId id;
  std::string eventId;
  WindowKey windowKey;
  Time eventTime;
  std::optional<Decimal> amount;

  static auto packed(auto& self) {
    return std::tie(self.request, self.entry, self.owner, self.id, self.eventId, self.windowKey,
                    self.eventTime, self.amount);
  }
};

struct JobAnswer {
  std::string request;
  EntryId entry = 0;
  IdAnswer answer = IdAnswer::New;
};

// A message that is none of the others.
struct UnreadableMessage {
  std::string fault;
};

struct JobMessage {
  std::int32_t subtask = 0;
  std::variant<UnreadableMessage, JobStart, JobTotal, JobHeld, JobProgress, JobAnswer> body;
  PartitionId partition = 0;  // of the job's topic
  std::int64_t offset = 0;
};

}  // namespace tidemark
