#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "engine/base/text_arena.h"
#include "engine/config/pipeline.h"
#include "engine/domain/dialect.h"
#include "engine/domain/record.h"
#include "engine/domain/topic_position.h"
#include "engine/domain/topic_report.h"

namespace tidemark {

using SourceId = std::int64_t;

struct VersionedPipeline {
  std::int64_t version = 0;  // counts a store's pipelines from 1
  Pipeline pipeline;
};

// A stretch of input that a store has records of: a file, or the lines appended to one.
struct SourceInfo {
  SourceId id = 0;
  std::string name;  // for people: orders.jsonl
  Dialect dialect;
};

struct StoredSource {
  SourceInfo info;
  std::string position;  // from Source::positionAfter; only the source understands it
};

// A new position for a source, with no records.
struct SourceUpdate {
  StoredSource source;
  std::string abandoned;  // for the audit log: what is left unread for good, if anything
};

// Records that follow one another, about a megabyte of them.
struct Batch {
  // A decoder may read this far past the end of any record.
  static constexpr std::size_t kPadding = 64;

  std::shared_ptr<const SourceInfo> source;
  std::int64_t pipelineVersion = 0;  // that decoded `records`
  std::string bytes;                 // holds every raw record, in order, and then the padding
  std::vector<RawRecord> raw;
  std::vector<Record> records;  // one for each raw record
  TextArena text;
  std::int64_t firstIndex = 0;  // how many records of this source come before it

  // Of records with offsets, from a PartitionMerge. The engine stores a position from these, and
  // does not ask the source for one.
  std::optional<TopicPosition> before;
  std::optional<TopicPosition> after;
  std::vector<std::shared_ptr<const Batch>> parts;  // that the text of `records` lies in

  // What follows its records. A batch with any of these, or with `after`, may have no records.
  std::vector<TopicIncident> incidents;
  std::vector<SourceUpdate> updates;
  std::optional<Time> tick;
  bool endsInput = false;  // in a recording of a store, where one of its inputs ended

  // Made ready for the journal by SourceContext::prepare.
  std::string compressed;
  std::string idFilter;
};

// Copies the bytes of the raw records into `batch`, in their order, and points them there.
void gatherBytes(Batch& batch);

// How many of some records a store has byte for byte, and the source that has the most.
struct StoredCopies {
  std::int64_t count = 0;
  std::string source;
};

// What a source is given to start with.
struct SourceContext {
  std::shared_ptr<const VersionedPipeline> pipeline;
  std::vector<StoredSource> stored;  // by id; a new source takes the next id
  std::optional<Time> clock;         // the store's
  std::string scratchDirectory;      // for sorting: beside the store, as /tmp may be memory
  // Called on a worker thread for each decoded batch, to take work off the engine's thread.
  std::function<void(Batch&)> prepare;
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
};

// Gives the records that a store has not seen, decoded, in order, each with its arrival decided.
// It works on threads of its own, which its destructor stops promptly. One thread calls it.
class Source {
 public:
  virtual ~Source() = default;

  // The next batch, or null if none came within `patience`. Throws if reading failed,
  // after giving every batch from before the failure.
  [[nodiscard]] virtual std::unique_ptr<Batch> next(Duration patience) = 0;
  // Whether next() has given the last batch.
  [[nodiscard]] virtual bool ended() const = 0;

  // What to store once the first `count` records of the latest batch are applied.
  [[nodiscard]] virtual std::string positionAfter(const Batch& batch, std::size_t count) const = 0;

  // A batch that is done with, so that its memory can be used again.
  virtual void giveBack(std::unique_ptr<Batch> /*batch*/) {}

  // The engine has applied its records up to there.
  virtual void noteApplied(const TopicPosition& /*position*/) {}

  // For batches that are not yet decoded.
  virtual void usePipeline(std::shared_ptr<const VersionedPipeline> pipeline) = 0;

  [[nodiscard]] virtual SourceProgress progress() const = 0;
  // What the user should be told, each only once: "orders.csv is newest first, so ...".
  [[nodiscard]] virtual std::vector<std::string> takeNotices() = 0;
};

}  // namespace tidemark
