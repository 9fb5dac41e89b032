#include "engine/store/blobs.h"

#include <zstd.h>

#include <bit>
#include <cstring>
#include <memory>

#include "engine/base/error.h"
#include "engine/base/hash.h"

namespace tidemark {
namespace {

static_assert(std::endian::native == std::endian::little, "stored numbers are little-endian");

using Compressor = std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)>;

// Levels below 1 save less than the extra writing costs. A record resembles its neighbours most, so
// a short window and a table that fits the first-level cache are both faster and smaller.
Compressor makeCompressor() {
  Compressor context(ZSTD_createCCtx(), ZSTD_freeCCtx);
  if (!context) throw std::bad_alloc();
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, 1);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_windowLog, 17);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_hashLog, 10);
  return context;
}

}  // namespace

std::string withChecksum(std::string bytes) {
  const std::uint64_t checksum = hash64(bytes);
  bytes.append(reinterpret_cast<const char*>(&checksum), sizeof checksum);
  return bytes;
}

std::string_view checked(const Database& db, std::string_view stored, std::string_view what) {
  std::uint64_t checksum = 0;
  if (stored.size() >= sizeof checksum) {
    const std::string_view bytes = stored.substr(0, stored.size() - sizeof checksum);
    std::memcpy(&checksum, stored.data() + bytes.size(), sizeof checksum);
    if (checksum == hash64(bytes)) return bytes;
  }
  db.failDamaged(fmt::format("the checksum of {} is wrong", what));
}

std::string compress(std::string_view bytes) {
  thread_local const Compressor context = makeCompressor();
  static thread_local std::string room;
  room.resize(std::max(room.size(), ZSTD_compressBound(bytes.size())));
  const std::size_t size =
      ZSTD_compress2(context.get(), room.data(), room.size(), bytes.data(), bytes.size());
  if (ZSTD_isError(size) != 0) throw Error("Cannot compress: {}.", ZSTD_getErrorName(size));
  return room.substr(0, size);
}

void decompress(const Database& db, std::string_view compressed, std::string& out,
                std::size_t padding) {
  const auto size = ZSTD_getFrameContentSize(compressed.data(), compressed.size());
  if (size < ZSTD_CONTENTSIZE_ERROR) {
    out.resize(size + padding);
    if (ZSTD_decompress(out.data(), size, compressed.data(), compressed.size()) == size) return;
  }
  db.failDamaged("a block cannot be decompressed");
}

}  // namespace tidemark
