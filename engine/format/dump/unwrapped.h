#pragma once

#include <vector>

#include "engine/domain/batch.h"
#include "engine/format/dump/envelope.h"

namespace tidemark {

// A batch of a dump or of a store's recording, taken apart. A line that is no envelope stays whole,
// as a record without an offset. It points into that batch.
struct Unwrapped {
  std::vector<Envelope> envelopes;
  std::vector<RawRecord> records;  // one for each envelope
  std::string payloads;            // with Batch::kPadding after them

  // Some lines of a store's recording only tell about the records around them.
  [[nodiscard]] bool isRecord(std::size_t at) const {
    return !envelopes[at].source && !envelopes[at].endsInput;
  }
};

[[nodiscard]] Unwrapped unwrapBatch(const Batch& batch, const Dialect& dialect);

}  // namespace tidemark
