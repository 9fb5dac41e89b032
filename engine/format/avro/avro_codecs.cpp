#include "engine/format/avro/avro_codecs.h"

#define ZLIB_CONST
#include <snappy.h>
#include <zlib.h>

#include "engine/base/text.h"
#include "engine/format/bytes/decompressor.h"
#include "engine/format/schema/value_sink.h"

namespace tidemark {

namespace {

[[noreturn]] void failToInflate(bool isTooLarge) {
  throw MalformedRecord("{}",
                        isTooLarge ? "it inflates to over 64 MiB" : "it cannot be uncompressed");
}

std::string inflateWith(Decompressor& decompressor, std::string_view block) {
  constexpr std::size_t kStep = std::size_t{64} << 10;
  std::string bytes;
  do {
    const std::size_t had = bytes.size();
    const std::size_t unused = block.size();
    bytes.resize(had + kStep);
    bytes.resize(had + decompressor.unpack(block, std::span(bytes).subspan(had)));
    const bool isStuck = bytes.size() == had && block.size() == unused;
    if (isStuck || !decompressor.failure().empty() || bytes.size() > kLargestAvroBlock)
      failToInflate(bytes.size() > kLargestAvroBlock);
  } while (!decompressor.mayEndHere());
  return bytes;
}

// The CRC-32 of the records follows, highest byte first.
std::string unsnappy(std::string_view block) {
  constexpr std::size_t kChecksumBytes = 4;
  std::size_t size = 0;
  if (block.size() < kChecksumBytes ||
      !snappy::GetUncompressedLength(block.data(), block.size(), &size) || size > kLargestAvroBlock)
    failToInflate(size > kLargestAvroBlock);
  const std::size_t packed = block.size() - kChecksumBytes;
  std::string bytes;
  if (!snappy::IsValidCompressedBuffer(block.data(), packed) ||
      !snappy::Uncompress(block.data(), packed, &bytes))
    failToInflate(false);
  std::uint32_t checksum = 0;
  for (const char byte : block.substr(packed))
    checksum = (checksum << 8) | static_cast<std::uint8_t>(byte);
  if (crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()) != checksum)
    failToInflate(false);
  return bytes;
}

}  // namespace

AvroCodec avroCodecNamed(std::string_view name) {
  if (name == "null") return AvroCodec::Null;
  if (name == "deflate") return AvroCodec::Deflate;
  if (name == "snappy") return AvroCodec::Snappy;
  if (name == "zstandard") return AvroCodec::Zstandard;
  throw Error("its codec is {}, and only null, deflate, snappy and zstandard are read",
              printable(name, 40));
}

std::string inflateAvroBlock(AvroCodec codec, std::string_view block) {
  if (codec == AvroCodec::Null) return std::string(block);
  if (codec == AvroCodec::Snappy) return unsnappy(block);
  return inflateWith(
      *(codec == AvroCodec::Deflate ? Decompressor::ofDeflate() : Decompressor::ofZstd()), block);
}

}  // namespace tidemark
