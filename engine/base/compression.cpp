#include "engine/base/compression.h"

#include <zstd.h>

#include <algorithm>
#include <memory>

#include "engine/base/error.h"

namespace tidemark {

namespace {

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

std::string compress(std::string_view bytes) {
  thread_local const Compressor context = makeCompressor();
  static thread_local std::string room;
  room.resize(std::max(room.size(), ZSTD_compressBound(bytes.size())));
  const std::size_t size =
      ZSTD_compress2(context.get(), room.data(), room.size(), bytes.data(), bytes.size());
  if (ZSTD_isError(size) != 0) throw Error("Cannot compress: {}.", ZSTD_getErrorName(size));
  return room.substr(0, size);
}

bool decompress(std::string_view compressed, std::string& out, std::size_t padding) {
  const auto size = ZSTD_getFrameContentSize(compressed.data(), compressed.size());
  if (size >= ZSTD_CONTENTSIZE_ERROR) return false;
  out.resize(size + padding);
  return ZSTD_decompress(out.data(), size, compressed.data(), compressed.size()) == size;
}

}  // namespace tidemark
