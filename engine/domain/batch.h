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

// The bytes of a batch as the journal stores them.
struct JournalBlock {
  std::string compressed;
  std::string idFilter;

  [[nodiscard]] static JournalBlock of(std::span<const RawRecord> raw,
                                       std::span<const Record> records);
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

  std::vector<std::shared_ptr<const Batch>> parts;  // if it was merged: those that its text lies in
  std::optional<JournalBlock> block;  // of all of it, if a worker has made that ahead of time
};

// Copies the bytes of the raw records into `batch`, in their order, and points them there.
void gatherBytes(Batch& batch);

// How many of some records a store has byte for byte, and the source that has the most.
struct StoredCopies {
  std::int64_t count = 0;
  std::string source;
};

}  // namespace tidemark
