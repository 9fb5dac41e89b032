#include "engine/store/ids/id_buckets.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>
#include <utility>

#include "engine/base/packing.h"
#include "engine/base/radix_sort.h"
#include "engine/store/blobs.h"

namespace tidemark {
namespace {

// With its checksum and its row's own bytes, it fills a page.
constexpr std::size_t kBucketBytes = 4000;
constexpr std::uint8_t kLongStep = 0xFF;  // the whole lead follows
constexpr std::size_t kLeadBytes = 3;
constexpr std::size_t kRestOfHighBytes = sizeof(HashedId::high) - kLeadBytes;
constexpr std::size_t kTailBytes = sizeof(HashedId) - kLeadBytes;

void appendId(std::string& bucket, const HashedId& id, std::uint32_t leadBefore) {
  std::array<char, 1 + sizeof(HashedId)> bytes{};
  const std::uint32_t lead = leadOf(id);
  const std::uint32_t step = std::min<std::uint32_t>(lead - leadBefore, kLongStep);
  bytes[0] = static_cast<char>(step);
  std::memcpy(&bytes[1], &lead, kLeadBytes);
  char* const tail = &bytes[step == kLongStep ? 1 + kLeadBytes : 1];
  std::memcpy(tail, &id.high, kRestOfHighBytes);
  std::memcpy(tail + kRestOfHighBytes, &id.low, sizeof id.low);
  std::memcpy(tail + kRestOfHighBytes + sizeof id.low, &id.fingerprint, sizeof id.fingerprint);
  bucket.append(bytes.data(), tail + kTailBytes - bytes.data());
}

// Until `visit` returns false.
void visitBucket(std::string_view bucket, const auto& visit) {
  std::uint32_t lead = 0;
  while (bucket.size() > kTailBytes) {
    const auto step = static_cast<std::uint8_t>(bucket.front());
    const std::size_t head = step == kLongStep ? 1 + kLeadBytes : 1;
    if (bucket.size() < head + kTailBytes) return;
    lead += step;
    if (step == kLongStep) std::memcpy(&(lead = 0), &bucket[1], kLeadBytes);
    HashedId id{.high = std::uint64_t{lead} << (8 * kRestOfHighBytes)};
    const char* const tail = &bucket[head];
    std::memcpy(&id.high, tail, kRestOfHighBytes);
    std::memcpy(&id.low, tail + kRestOfHighBytes, sizeof id.low);
    std::memcpy(&id.fingerprint, tail + kRestOfHighBytes + sizeof id.low, sizeof id.fingerprint);
    if (!visit(id)) return;
    bucket.remove_prefix(head + kTailBytes);
  }
}

}  // namespace

void sortByLead(std::vector<HashedId>& ids) {
  std::vector<HashedId> scratch;
  sortBy24Bits(ids, scratch, [](const HashedId& id) { return leadOf(id); });
}

void makeBuckets(std::span<const HashedId> sorted,
                 const std::function<void(std::uint32_t, std::string)>& take) {
  std::string bucket;
  std::uint32_t last = 0;
  for (const HashedId& id : sorted) {
    if (bucket.size() >= kBucketBytes && leadOf(id) != last) take(last, std::exchange(bucket, {}));
    if (bucket.empty()) {
      bucket.reserve(kBucketBytes + 64);
      last = 0;
    }
    appendId(bucket, id, std::exchange(last, leadOf(id)));
  }
  if (!bucket.empty()) take(last, std::move(bucket));
}

void appendBucket(std::string_view bucket, std::vector<HashedId>& ids) {
  visitBucket(bucket, [&](const HashedId& id) {
    ids.push_back(id);
    return true;
  });
}

std::optional<HashedId> findInBucket(std::string_view bucket, const HashedId& id) {
  std::optional<HashedId> found;
  visitBucket(bucket, [&](const HashedId& other) {
    if (other.sameIdAs(id)) found = other;
    return !found && leadOf(other) <= leadOf(id);
  });
  return found;
}

std::string packPrefixes(std::span<const HashedId> sorted) {
  Packer steps;
  std::vector<std::uint16_t> rests;
  rests.reserve(sorted.size());
  for (std::uint32_t before = 0; const HashedId& id : sorted) {
    steps.putUnsigned(leadOf(id) - std::exchange(before, leadOf(id)));
    rests.push_back(static_cast<std::uint16_t>(prefixOf(id)));
  }
  Packer both;
  both.put(rawBytesOf<std::uint16_t>(rests));
  return both.take() + steps.take();
}

void unpackPrefixes(std::string_view packed, std::vector<IdPrefix>& prefixes) {
  Unpacker from(packed);
  std::vector<std::uint16_t> rests;
  appendRawItems(from.get<std::string_view>(), rests);
  prefixes.resize(rests.size());
  IdPrefix lead = 0;
  for (std::size_t at = 0; at < rests.size(); ++at) {
    lead = (lead + from.getUnsigned()) % (1U << 8 * kLeadBytes);
    prefixes[at] = lead << 16 | rests[at];
  }
}

}  // namespace tidemark
