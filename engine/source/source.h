#pragma once

#include <functional>
#include <set>
#include <variant>

#include "engine/domain/batch.h"
#include "engine/domain/job_messages.h"
#include "engine/domain/job_report.h"
#include "engine/domain/topic_position.h"
#include "engine/domain/topic_report.h"

namespace tidemark {

// A new position for a source, with no records.
struct SourceUpdate {
  StoredSource source;
  std::string abandoned;  // for the audit log: what is left unread for good, if anything
};

// The clock has come to this time with no record.
struct Tick {
  Time time;
};
// In a recording of a store, where one of its inputs ended.
struct EndOfInput {};

// From a Flink job, in the order of each partition of its topic.
struct JobMessages {
  std::vector<JobMessage> messages;
  // These two are of the held records.
  SchemaSet schemas;
  std::shared_ptr<TextArena> text = std::make_shared<TextArena>();
};

using SourceEvent = std::variant<TopicIncident, SourceUpdate, Tick, EndOfInput, JobMessages>;

// What a source hands on in one step. Its events follow its records, and are committed together
// with the last of them.
struct Delivery {
  std::unique_ptr<Batch> batch;  // may have no records, and is never null
  // What to store once so many of the records are applied; only the source understands it. Unset if
  // there are no records and the position has not moved.
  std::function<std::string(std::size_t count)> positionAfter;
  std::vector<SourceEvent> events;
};

// What a source is given to start with.
struct SourceContext {
  std::shared_ptr<const VersionedPipeline> pipeline;
  std::vector<StoredSource> stored;  // by id; a new source takes the next id
  std::optional<Time> clock;         // the store's
  std::string scratchDirectory;      // for sorting: beside the store, as /tmp may be memory
  bool makesJournalBlocks = false;   // on its workers, which takes that off the engine's thread
  // Among the records of other sources than these. Without it, a file's records are not looked up.
  std::function<StoredCopies(const Batch&, const std::set<SourceId>& except)> findCopies;
  // As the store had them when it was last committed.
  std::function<PartitionTails(const std::string& topic, PartitionId partitions)> readTails;
  bool abandonUnread = false;  // of another file, where the run would be refused
};

struct SourceProgress {
  std::string stage;           // "Checking the order", "Sorting", "Reading"
  std::optional<double> done;  // 0 to 1 of that stage, if it has a known end
  bool caughtUp = false;       // waiting for more to be written, with nothing in hand
  std::optional<TopicReport> topic;
  std::string registryProblem;  // while reading waits for a schema
  std::optional<JobReport> job;
};

// Gives the records that a store has not seen, decoded, in order, each with its arrival decided.
// It works on threads of its own, which its destructor stops promptly. One thread calls it.
class Source {
 public:
  virtual ~Source() = default;

  // Nothing if none came within `timeout`. Throws if reading failed, after giving all that came
  // before the failure.
  [[nodiscard]] virtual std::optional<Delivery> next(Duration timeout) = 0;
  // Whether next() has given the last delivery.
  [[nodiscard]] virtual bool ended() const = 0;
  // All of it has been applied, so its memory can be used again.
  virtual void done(Delivery delivery) = 0;

  // For batches that are not yet decoded.
  virtual void usePipeline(std::shared_ptr<const VersionedPipeline> pipeline) = 0;

  [[nodiscard]] virtual SourceProgress progress() const = 0;
  // What the user should be told, each only once: "orders.csv is newest first, so ...".
  [[nodiscard]] virtual std::vector<std::string> takeNotices() = 0;
};

}  // namespace tidemark
