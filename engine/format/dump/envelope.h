#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/config/pipeline.h"
#include "engine/domain/batch.h"

namespace tidemark {

// What a dump says of one record, besides its payload.
struct Envelope {
  std::string_view topic;
  std::optional<PartitionId> partition;
  std::optional<std::int64_t> offset;
  std::optional<Time> timestamp;
  bool tombstone = false;
  std::string context;                       // a packed MessageContext
  std::shared_ptr<const SchemaText> schema;  // that `tidemark record` put beside its first record

  // Only in the journal that `tidemark record` writes of a store.
  std::optional<Time> arrival;
  std::int64_t line = 0;
  std::uint8_t marks = 0;            // see RawRecord
  std::optional<SourceInfo> source;  // of the records after it; this line is none
  bool endsInput = false;            // nor is this

  [[nodiscard]] bool hasOffset() const { return partition && offset; }
  // `whole` is its context and then its payload, of which not all may be kept.
  [[nodiscard]] RawRecord recordOf(std::string_view whole) const;
};

// The JSON of kcat -J, rpk and `tidemark record`. Appends the context and the payload, if it
// returns an envelope.
[[nodiscard]] std::optional<Envelope> openJsonEnvelope(std::string_view text,
                                                       std::string& payloads);

// Removes from `text` what kafka-console-consumer prints before a payload.
[[nodiscard]] Envelope takeConsumerLabels(std::string_view& text,
                                          ReadingRules rules = kLatestRules);

// How the first records of an input are wrapped.
[[nodiscard]] Dialect::Envelope jsonEnvelopeOf(const std::vector<std::string_view>& records,
                                               const FieldSettings& fields);
[[nodiscard]] Dialect::Envelope consumerEnvelopeOf(const std::vector<std::string_view>& lines);

// A payload without the five bytes that the Schema Registry's serialisers put before it, or nothing
// if what follows them is not JSON.
[[nodiscard]] std::optional<std::string_view> withoutSchemaPrefix(std::string_view payload);

}  // namespace tidemark
