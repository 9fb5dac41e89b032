#include "engine/format/bytes/decompressor.h"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <new>

#include "engine/format/avro/avro_container.h"

namespace tidemark {
namespace {

class Gunzip final : public Decompressor {
 public:
  explicit Gunzip(bool hasHeader = true) {
    constexpr int kGzipOnly = 16;
    if (inflateInit2(&stream_, hasHeader ? MAX_WBITS + kGzipOnly : -MAX_WBITS) != Z_OK)
      throw std::bad_alloc();
  }
  ~Gunzip() override { inflateEnd(&stream_); }

  std::size_t unpack(std::string_view& packed, std::span<char> into) override {
    if (mayEndHere()) {
      // Tapes and some tools pad with zeros.
      packed.remove_prefix(std::min(packed.find_first_not_of('\0'), packed.size()));
      if (packed.empty()) return 0;
      inflateReset(&stream_);
    }
    stream_.next_in = reinterpret_cast<const Bytef*>(packed.data());
    stream_.avail_in = static_cast<uInt>(packed.size());
    stream_.next_out = reinterpret_cast<Bytef*>(into.data());
    stream_.avail_out = static_cast<uInt>(into.size());
    status_ = inflate(&stream_, Z_NO_FLUSH);
    packed.remove_prefix(packed.size() - stream_.avail_in);
    return into.size() - stream_.avail_out;
  }

  std::string_view name() const override { return "gzip"; }
  bool mayEndHere() const override { return status_ == Z_STREAM_END; }
  std::string_view failure() const override {
    if (status_ == Z_OK || status_ == Z_STREAM_END || status_ == Z_BUF_ERROR) return {};
    return stream_.msg != nullptr ? stream_.msg : zError(status_);
  }

 private:
  z_stream stream_{};
  int status_ = Z_OK;
};

class Unzstd final : public Decompressor {
 public:
  Unzstd() : context_(ZSTD_createDCtx(), ZSTD_freeDCtx) {
    if (!context_) throw std::bad_alloc();
  }

  std::size_t unpack(std::string_view& packed, std::span<char> into) override {
    if (mayEndHere() && packed.empty()) return 0;
    ZSTD_inBuffer from{packed.data(), packed.size(), 0};
    ZSTD_outBuffer to{into.data(), into.size(), 0};
    status_ = ZSTD_decompressStream(context_.get(), &to, &from);
    packed.remove_prefix(from.pos);
    return to.pos;
  }

  std::string_view name() const override { return "zstd"; }
  bool mayEndHere() const override { return status_ == 0; }
  std::string_view failure() const override {
    return ZSTD_isError(status_) != 0 ? ZSTD_getErrorName(status_) : "";
  }
  bool windowIsTooLarge() const override {
    return ZSTD_getErrorCode(status_) == ZSTD_error_frameParameter_windowTooLarge;
  }

 private:
  std::unique_ptr<ZSTD_DCtx, std::size_t (*)(ZSTD_DCtx*)> context_;
  std::size_t status_ = 1;
};

}  // namespace

std::unique_ptr<Decompressor> Decompressor::recognise(std::string_view head) {
  if (head.starts_with("\x1F\x8B")) return std::make_unique<Gunzip>();
  if (head.starts_with(kAvroFileMagic)) return makeAvroUnpacker();
  // pzstd begins with a frame that is to be skipped.
  const bool isZstd = head.starts_with("\x28\xB5\x2F\xFD") || head.starts_with("\x50\x2A\x4D\x18");
  return isZstd ? std::make_unique<Unzstd>() : nullptr;
}

std::unique_ptr<Decompressor> Decompressor::ofDeflate() {
  return std::make_unique<Gunzip>(false);
}

std::unique_ptr<Decompressor> Decompressor::ofZstd() {
  return std::make_unique<Unzstd>();
}

}  // namespace tidemark
