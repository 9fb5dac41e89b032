#pragma once

#include <memory>

#include "engine/model/source.h"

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

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace tidemark
