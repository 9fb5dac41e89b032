#pragma once

#include <map>
#include <memory>

#include "engine/domain/decision.h"
#include "engine/format/decoder.h"
#include "engine/store/journal.h"
#include "engine/store/quarantine/entry_table.h"

namespace tidemark {

struct JournalRecord {
  BlockId block = 0;
  SourceId source = 0;
  RecordNumber number = 0;
  const RawRecord& raw;
  const Record& record;
  std::optional<Time> arrival;
  Fate fate = Fate::OnTime;
  AuditId excludedBy = 0;

  // When it came. It may have been excluded since.
  [[nodiscard]] bool counted() const { return fate == Fate::OnTime || fate == Fate::Late; }
  [[nodiscard]] bool isInResults() const { return counted() && excludedBy == 0; }
};

// Reads a store's raw records again, each under the pipeline and dialect that read it before.
class StoredRecords {
 public:
  explicit StoredRecords(Database& db) : db_(db) {}

  void visitBlock(BlockId id, const Visitor<JournalRecord>& visit);
  void visitBlocks(const std::vector<BlockId>& ids, const Progress& progress,
                   const Visitor<JournalRecord>& visit);

  // Its amended payload, if it has one. The result lasts until the next call.
  [[nodiscard]] Record decode(const EntryRecord& entry);
  // The same for a record that is being visited, under another version of the pipeline.
  [[nodiscard]] Record decodeUnder(std::int64_t version, const JournalRecord& stored);
  // As Decoder::asJson(), for a record that is being visited.
  [[nodiscard]] std::optional<std::string> asJson(const JournalRecord& stored);
  // For a pipeline that is not stored yet.
  void assumePipeline(std::int64_t version, const Pipeline& pipeline);

 private:
  enum class Reading : std::uint8_t {
    Journal,
    Entry,     // may use a schema that was not to be had when it was quarantined
    Amendment  // is JSON, whatever its source is
  };

  Decoder& decoderFor(SourceId source, std::int64_t version, Reading reading = Reading::Journal);

  Database& db_;
  std::map<std::int64_t, Pipeline> pipelines_;
  std::map<std::tuple<SourceId, std::int64_t, Reading>, std::unique_ptr<Decoder>> decoders_;
  Block block_;
  TextArena blockText_;
  std::string payload_;
  TextArena payloadText_;
};

}  // namespace tidemark
