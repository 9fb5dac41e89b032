#include "engine/domain/batch.h"

#include "engine/base/compression.h"
#include "engine/domain/id_filter.h"

namespace tidemark {

namespace {

std::string_view bytesOf(std::span<const RawRecord> raw) {
  return {raw.front().whole().begin(), raw.back().bytes.end()};
}

}  // namespace

JournalBlock JournalBlock::of(std::span<const RawRecord> raw, std::span<const Record> records) {
  return {compress(bytesOf(raw)), makeIdFilter(records)};
}

void gatherBytes(Batch& batch) {
  std::size_t size = Batch::kPadding;
  for (const RawRecord& raw : batch.raw) size += raw.whole().size();
  std::string bytes;
  bytes.reserve(size);
  for (RawRecord& raw : batch.raw) {
    const std::size_t start = bytes.size();
    raw.pointAt(bytes.append(raw.whole()).data() + start);
  }
  batch.bytes = std::move(bytes.append(Batch::kPadding, '\0'));
}

}  // namespace tidemark
