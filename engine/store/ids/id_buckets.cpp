#include "engine/store/ids/id_buckets.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>
#include <utility>

namespace tidemark {
namespace {

// With its checksum and its row's own bytes, ten fill a page.
constexpr std::size_t kBucketBytes = 3220;
constexpr std::uint8_t kLongStep = 0xFF;  // the whole prefix follows
constexpr std::size_t kPrefixBytes = 3;
constexpr std::size_t kRestOfHighBytes = sizeof(HashedId::high) - kPrefixBytes;
constexpr std::size_t kTailBytes = sizeof(HashedId) - kPrefixBytes;

// Two passes of a radix sort, which is several times quicker than comparing.
std::vector<HashedId> sortedByPrefix(std::span<const HashedId> ids) {
  constexpr int kDigitBits = 12;
  constexpr std::uint32_t kDigits = 1U << kDigitBits;
  std::vector<HashedId> sorted(ids.begin(), ids.end());
  if (ids.size() < kDigits / 16) {
    std::ranges::stable_sort(sorted, {}, prefixOf);
    return sorted;
  }
  std::vector<HashedId> other(ids.size());
  for (const int shift : {0, kDigitBits}) {
    const auto digitOf = [shift](const HashedId& id) { return (prefixOf(id) >> shift) % kDigits; };
    std::array<std::uint32_t, kDigits + 1> next{};
    for (const HashedId& id : sorted) ++next[digitOf(id) + 1];
    std::partial_sum(next.begin(), next.end(), next.begin());
    for (const HashedId& id : sorted) other[next[digitOf(id)]++] = id;
    sorted.swap(other);
  }
  return sorted;
}

void appendId(std::string& bucket, const HashedId& id, std::uint32_t prefixBefore) {
  std::array<char, 1 + sizeof(HashedId)> bytes{};
  const std::uint32_t prefix = prefixOf(id);
  const std::uint32_t step = std::min<std::uint32_t>(prefix - prefixBefore, kLongStep);
  bytes[0] = static_cast<char>(step);
  std::memcpy(&bytes[1], &prefix, kPrefixBytes);
  char* const tail = &bytes[step == kLongStep ? 1 + kPrefixBytes : 1];
  std::memcpy(tail, &id.high, kRestOfHighBytes);
  std::memcpy(tail + kRestOfHighBytes, &id.low, sizeof id.low);
  std::memcpy(tail + kRestOfHighBytes + sizeof id.low, &id.fingerprint, sizeof id.fingerprint);
  bucket.append(bytes.data(), tail + kTailBytes - bytes.data());
}

// Until `visit` returns false.
void visitBucket(std::string_view bucket, const auto& visit) {
  std::uint32_t prefix = 0;
  while (bucket.size() > kTailBytes) {
    const auto step = static_cast<std::uint8_t>(bucket.front());
    const std::size_t head = step == kLongStep ? 1 + kPrefixBytes : 1;
    if (bucket.size() < head + kTailBytes) return;
    prefix += step;
    if (step == kLongStep) std::memcpy(&(prefix = 0), &bucket[1], kPrefixBytes);
    HashedId id{.high = std::uint64_t{prefix} << (8 * kRestOfHighBytes)};
    const char* const tail = &bucket[head];
    std::memcpy(&id.high, tail, kRestOfHighBytes);
    std::memcpy(&id.low, tail + kRestOfHighBytes, sizeof id.low);
    std::memcpy(&id.fingerprint, tail + kRestOfHighBytes + sizeof id.low, sizeof id.fingerprint);
    if (!visit(id)) return;
    bucket.remove_prefix(head + kTailBytes);
  }
}

}  // namespace

void makeBuckets(std::span<const HashedId> ids,
                 const std::function<void(std::uint32_t, std::string)>& take) {
  std::string bucket;
  std::uint32_t last = 0;
  for (const HashedId& id : sortedByPrefix(ids)) {
    if (bucket.size() >= kBucketBytes && prefixOf(id) != last)
      take(last, std::exchange(bucket, {}));
    if (bucket.empty()) {
      bucket.reserve(kBucketBytes + 64);
      last = 0;
    }
    appendId(bucket, id, std::exchange(last, prefixOf(id)));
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
    return !found && prefixOf(other) <= prefixOf(id);
  });
  return found;
}

}  // namespace tidemark
