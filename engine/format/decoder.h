#pragma once

#include <memory>

#include "engine/domain/batch.h"

namespace tidemark {

// Reads records of one dialect under one pipeline. One thread at a time may use it.
class Decoder {
 public:
  Decoder(const Pipeline& pipeline, const Dialect& dialect);
  ~Decoder();
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;

  // Batch::kPadding readable bytes must follow `raw.bytes`. Any bytes give a Record: a bad one is
  // invalid, not an exception. Its text points into `raw.bytes` or `text`.
  [[nodiscard]] Record decode(const RawRecord& raw, TextArena& text);
  // Fills in the records of a batch, from its raw ones.
  void decode(Batch& batch);

  // The JSON that it reads in place of Avro, Protobuf or a message of Kafka Connect. Nothing for
  // any other record, or for one that is malformed.
  [[nodiscard]] std::optional<std::string> asJson(const RawRecord& raw);

  // Short cuts for checking the order of a file.
  // The arrival that decode() gives if it can parse the record, or nothing if that is hard to tell.
  [[nodiscard]] std::optional<Time> glanceAtArrival(const RawRecord& raw);
  // False only if no record of the batch has an arrival time.
  [[nodiscard]] bool mayHaveArrivals(const Batch& batch);

 private:
  struct Parts;

  void decodeInto(Record& record, const RawRecord& raw, TextArena& text);

  std::unique_ptr<Parts> parts_;
};

// Decodes the batches of a source, whose pipeline may change between any two of them. One thread at
// a time may use it.
class BatchDecoder {
 public:
  explicit BatchDecoder(Dialect dialect) : dialect_(std::move(dialect)) {}

  void decode(Batch& batch, std::shared_ptr<const VersionedPipeline> pipeline);

 private:
  Dialect dialect_;
  std::shared_ptr<const VersionedPipeline> pipeline_;
  std::unique_ptr<Decoder> decoder_;
};

}  // namespace tidemark
