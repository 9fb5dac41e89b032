#include "engine/input/spill_file.h"

#include <fcntl.h>
#include <unistd.h>
#include <zstd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <new>

#include "engine/input/input_file.h"
#include "engine/model/error.h"
#include "engine/model/text.h"

namespace tidemark {
namespace {

constexpr std::size_t kSpillBlockBytes = std::size_t{64} << 10;
constexpr int kSpillLevel = 1;

// Only the process that wrote these reads them, so they are stored as they lie in memory.
struct BlockHeader {
  std::size_t packedSize;
  std::size_t size;
};
struct SpilledHeader {
  std::int64_t millis;
  std::int64_t line;
  std::int64_t offset;
  std::uint32_t size;
  std::uint32_t defect;
};

}  // namespace

SpillFile::SpillFile(std::string directory)
    : directory_(directory.empty() ? "." : std::move(directory)),
      compressor_(ZSTD_createCCtx(), ZSTD_freeCCtx),
      decompressor_(ZSTD_createDCtx(), ZSTD_freeDCtx) {
  if (!compressor_ || !decompressor_) throw std::bad_alloc();
  std::string path = directory_ + "/.tidemark-sort-XXXXXX";
  descriptor_ = ::mkostemp(path.data(), O_CLOEXEC);
  if (descriptor_ < 0) fail(lastSystemError());
  ::unlink(path.c_str());
}

SpillFile::~SpillFile() {
  ::close(descriptor_);
}

void SpillFile::append(std::string_view block) {
  const std::size_t room = ZSTD_compressBound(block.size());
  packed_.resize(std::max(packed_.size(), sizeof(BlockHeader) + room));
  const BlockHeader header{ZSTD_compressCCtx(compressor_.get(), &packed_[sizeof(BlockHeader)], room,
                                             block.data(), block.size(), kSpillLevel),
                           block.size()};
  if (ZSTD_isError(header.packedSize) != 0) fail(ZSTD_getErrorName(header.packedSize));
  std::memcpy(packed_.data(), &header, sizeof header);
  std::string_view rest(packed_.data(), sizeof header + header.packedSize);
  while (!rest.empty()) {
    const ssize_t count = ::pwrite(descriptor_, rest.data(), rest.size(), size_);
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) fail(lastSystemError());
    rest.remove_prefix(count);
    size_ += count;
  }
}

std::int64_t SpillFile::read(std::int64_t offset, std::string& block) {
  BlockHeader header{};
  readExactly(&header, sizeof header, offset);
  offset += sizeof header;
  readExactly(packed_.data(), header.packedSize, offset);  // append() made it large enough
  block.resize(header.size);
  const std::size_t size = ZSTD_decompressDCtx(decompressor_.get(), block.data(), block.size(),
                                               packed_.data(), header.packedSize);
  if (size != header.size) fail("the sorted records came back damaged");
  return offset + static_cast<std::int64_t>(header.packedSize);
}

void SpillFile::readExactly(void* into, std::size_t count, std::int64_t offset) const {
  if (::pread(descriptor_, into, count, offset) != static_cast<ssize_t>(count)) {
    fail(lastSystemError());
  }
}

void SpillFile::fail(const std::string& cause) const {
  throw Error(
      "Cannot sort in the folder {}: {}. Sorting needs room there for a compressed copy "
      "of the input.",
      printable(directory_), cause);
}

void RunWriter::add(const TimedRecord& record) {
  const RawRecord& raw = record.raw;
  const SpilledHeader header{toMillis(record.time), raw.line, raw.offset,
                             static_cast<std::uint32_t>(raw.bytes.size()),
                             static_cast<std::uint32_t>(raw.defect)};
  block_.append(reinterpret_cast<const char*>(&header), sizeof header).append(raw.bytes);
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
  if (used_ == block_.size()) {
    if (unread_.from == unread_.to) return false;
    block_.reserve(unread_.largestBlock);
    unread_.from = file_.read(unread_.from, block_);
    used_ = 0;
  }
  SpilledHeader header{};
  std::memcpy(&header, &block_[used_], sizeof header);
  const std::string_view bytes(&block_[used_ + sizeof header], header.size);
  record_ = {fromMillis(header.millis),
             {bytes, header.line, header.offset, static_cast<Defect>(header.defect)}};
  used_ += sizeof header + header.size;
  return true;
}

}  // namespace tidemark
