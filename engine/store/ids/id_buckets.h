#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/domain/record.h"

namespace tidemark {

// A closed window's ids, sorted by the first 24 bits of their hashes and cut into small buckets.
// Those bits are stored as the step from the id before, which mostly takes one byte and not three.

[[nodiscard]] constexpr std::uint32_t leadOf(const HashedId& id) {
  return static_cast<std::uint32_t>(id.high >> 40);
}
void sortByLead(std::vector<HashedId>& ids);

// Gives each bucket with its last lead. Ids with the same lead share a bucket.
void makeBuckets(std::span<const HashedId> sorted,
                 const std::function<void(std::uint32_t, std::string)>& take);
void appendBucket(std::string_view bucket, std::vector<HashedId>& ids);
[[nodiscard]] std::optional<HashedId> findInBucket(std::string_view bucket, const HashedId& id);

// Only the ids' prefixes, in about 3 bytes each: the step to the lead, and the 16 bits after it.
[[nodiscard]] std::string packPrefixes(std::span<const HashedId> sorted);
void unpackPrefixes(std::string_view packed, std::vector<IdPrefix>& prefixes);

}  // namespace tidemark
