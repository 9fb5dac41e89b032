#include "engine/source/spill_file.h"

#include <fcntl.h>
#include <unistd.h>
#include <zstd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <new>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/format/bytes/input_file.h"

namespace tidemark {
namespace {

constexpr int kSpillLevel = 1;

// Only the process that wrote one reads it, so it is stored as it lies in memory.
struct BlockHeader {
  std::size_t packedSize;
  std::size_t size;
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

}  // namespace tidemark
