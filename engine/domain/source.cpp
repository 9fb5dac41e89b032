#include "engine/domain/source.h"

namespace tidemark {

void gatherBytes(Batch& batch) {
  std::size_t size = Batch::kPadding;
  for (const RawRecord& raw : batch.raw) size += raw.bytes.size();
  std::string bytes;
  bytes.reserve(size);
  for (RawRecord& raw : batch.raw) {
    const std::size_t start = bytes.size();
    raw.bytes = std::string_view(bytes.append(raw.bytes)).substr(start);
  }
  batch.bytes = std::move(bytes.append(Batch::kPadding, '\0'));
}

}  // namespace tidemark
