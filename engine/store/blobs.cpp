#include "engine/store/blobs.h"

#include <bit>
#include <cstring>

#include "engine/base/compression.h"
#include "engine/base/hash.h"

namespace tidemark {
namespace {

static_assert(std::endian::native == std::endian::little, "stored numbers are little-endian");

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

void decompress(const Database& db, std::string_view compressed, std::string& out,
                std::size_t padding) {
  if (!decompress(compressed, out, padding)) db.failDamaged("a block cannot be decompressed");
}

}  // namespace tidemark
