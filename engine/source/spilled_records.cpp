#include "engine/source/spilled_records.h"

#include <algorithm>
#include <cstring>

namespace tidemark {
namespace {

constexpr std::size_t kSpillBlockBytes = std::size_t{64} << 10;

// Only the process that wrote one reads it, so it is stored as it lies in memory.
struct SpilledHeader {
  std::int64_t millis;
  std::int64_t line;
  std::int64_t offset;
  std::uint32_t size;
  std::uint32_t contextSize;
  std::uint64_t marks;
};

}  // namespace

void appendSpilled(std::string& block, const TimedRecord& record) {
  const RawRecord& raw = record.raw;
  const SpilledHeader header{toMillis(record.time),
                             raw.line,
                             raw.offset,
                             static_cast<std::uint32_t>(raw.bytes.size()),
                             static_cast<std::uint32_t>(raw.contextSize),
                             raw.marks()};
  block.append(reinterpret_cast<const char*>(&header), sizeof header).append(raw.whole());
}

TimedRecord takeSpilled(std::string_view& block) {
  SpilledHeader header{};
  std::memcpy(&header, block.data(), sizeof header);
  const std::string_view bytes = block.substr(sizeof header + header.contextSize, header.size);
  block.remove_prefix(sizeof header + header.contextSize + header.size);
  RawRecord raw{bytes, header.line, header.offset};
  raw.contextSize = header.contextSize;
  raw.setMarks(static_cast<std::uint8_t>(header.marks));
  return {fromMillis(header.millis), raw};
}

void RunWriter::add(const TimedRecord& record) {
  appendSpilled(block_, record);
  if (block_.size() >= kSpillBlockBytes) flush();
}

SortedRun RunWriter::finish() {
  if (!block_.empty()) flush();
  run_.to = file_.size();
  return run_;
}

void RunWriter::flush() {
  file_.append(block_);
  run_.largestBlock = std::max(run_.largestBlock, block_.size());
  block_.clear();
}

bool RunReader::advance() {
  if (rest_.empty()) {
    if (unread_.from == unread_.to) return false;
    block_.reserve(unread_.largestBlock);
    unread_.from = file_.read(unread_.from, block_);
    rest_ = block_;
  }
  record_ = takeSpilled(rest_);
  return true;
}

}  // namespace tidemark
