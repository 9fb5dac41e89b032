#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/domain/record.h"

// A closed window's ids, sorted by the first 24 bits of their hashes and cut into small buckets.
// Those bits are stored as the step from the id before, which mostly takes one byte and not three.

namespace tidemark {

[[nodiscard]] constexpr std::uint32_t prefixOf(const HashedId& id) {
  return static_cast<std::uint32_t>(id.high >> 40);
}

// Gives each bucket with its last prefix. Ids with the same prefix share a bucket.
void makeBuckets(std::span<const HashedId> ids,
                 const std::function<void(std::uint32_t, std::string)>& take);

void appendBucket(std::string_view bucket, std::vector<HashedId>& ids);
[[nodiscard]] std::optional<HashedId> findInBucket(std::string_view bucket, const HashedId& id);

}  // namespace tidemark
