#include "engine/model/record.h"

#include "engine/model/hash.h"

namespace tidemark {

HashedId HashedId::of(std::string_view id, std::string_view key, Decimal amount) {
  const Hash128 hash = hash128(id);
  const Int128 billionths = amount.billionths();
  const std::uint64_t seed = static_cast<std::uint64_t>(billionths) ^
                             static_cast<std::uint64_t>(billionths >> 64) * 0x9E3779B97F4A7C15;
  return {hash.high, static_cast<std::uint32_t>(hash.low),
          static_cast<std::uint32_t>(hash64(key, seed))};
}

}  // namespace tidemark
