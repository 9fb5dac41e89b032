#include "engine/explain/stored_records.h"

#include "engine/base/text.h"
#include "engine/store/catalog.h"
#include "engine/store/exclusion_table.h"
#include "engine/store/quarantine/entry_probe.h"

namespace tidemark {

void StoredRecords::visitBlock(BlockId id, const Visitor<JournalRecord>& visit) {
  readBlock(db_, id, block_);
  const BlockHeader& header = block_.header;
  if (header.kind != BlockKind::Records) return;
  Decoder& decoder = decoderFor(header.source, header.pipelineVersion);
  blockText_.clear();
  const BlockExclusions exclusions(db_, id);
  RecordNumber number = header.recordsBefore;
  for (std::size_t at = 0; at < block_.raw.size(); ++at) {
    const Record record = decoder.decode(block_.raw[at], blockText_);
    ++number;
    visit({id, header.source, number, block_.raw[at], record, block_.arrivals[at], block_.fates[at],
           exclusions.decisionOn(number)});
  }
}

void StoredRecords::visitBlocks(const std::vector<BlockId>& ids, const Progress& progress,
                                const Visitor<JournalRecord>& visit) {
  for (std::size_t at = 0; at < ids.size(); ++at) {
    if (progress) {
      progress("Reading the raw records",
               static_cast<double>(at) / static_cast<double>(ids.size()));
    }
    visitBlock(ids[at], visit);
  }
}

Record StoredRecords::decode(const EntryRecord& entry) {
  payload_ = entry.context + entry.amended.value_or(entry.receivedBytes());
  const std::size_t size = payload_.size() - entry.context.size();
  const bool amendedAsJson = entry.amended && trimmed(*entry.amended).starts_with('{');
  payload_.append(Batch::kPadding, '\0');
  payloadText_.clear();
  RawRecord raw{.bytes = std::string_view(payload_).substr(entry.context.size(), size),
                .line = entry.line,
                .offset = entry.line,
                .partition = entry.topicPartition,
                .contextSize = entry.context.size()};
  raw.setMarks(entry.marks);
  if (entry.amended || raw.defect == Defect::UnknownSchema) raw.defect = Defect::None;
  return decoderFor(entry.source, entry.pipelineVersion,
                    amendedAsJson ? Reading::Amendment : Reading::Entry)
      .decode(raw, payloadText_);
}

std::optional<std::string> StoredRecords::asJson(const JournalRecord& stored) {
  return decoderFor(stored.source, block_.header.pipelineVersion).asJson(stored.raw);
}

void StoredRecords::assumePipeline(std::int64_t version, const Pipeline& pipeline) {
  pipelines_[version] = pipeline;
}

Decoder& StoredRecords::decoderFor(SourceId source, std::int64_t version, Reading reading) {
  std::unique_ptr<Decoder>& decoder = decoders_[{source, version, reading}];
  if (!decoder) {
    if (!pipelines_.contains(version)) pipelines_[version] = pipelineOfVersion(db_, version);
    Dialect dialect = storedDialect(db_, source);
    if (reading == Reading::Entry) addSchemasOfLaterSources(db_, source, dialect.schemas);
    if (reading == Reading::Amendment) dialect = jsonDialectOf(dialect);
    decoder = std::make_unique<Decoder>(pipelines_[version], dialect);
  }
  return *decoder;
}

Record StoredRecords::decodeUnder(std::int64_t version, const JournalRecord& stored) {
  payloadText_.clear();
  return decoderFor(stored.source, version).decode(stored.raw, payloadText_);
}

}  // namespace tidemark
