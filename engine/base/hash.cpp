#include "engine/base/hash.h"

#define XXH_STATIC_LINKING_ONLY
#include <xxhash.h>
// It has the same functions use the widest vectors that the processor has.
#ifdef TIDEMARK_XXHASH_DISPATCH
#include <xxh_x86dispatch.h>
#endif

namespace tidemark {

std::uint64_t hash64(std::string_view bytes, std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

Hash128 hash128(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return {hash.high64, hash.low64};
}

struct RunningHash::State {
  XXH3_state_t xxh3;
};

RunningHash::RunningHash() : state_(std::make_unique<State>()) {
  XXH3_128bits_reset(&state_->xxh3);
}

RunningHash::~RunningHash() = default;

RunningHash::RunningHash(const RunningHash& other)
    : state_(std::make_unique<State>(*other.state_)) {}

RunningHash& RunningHash::operator=(const RunningHash& other) {
  if (this != &other) *state_ = *other.state_;
  return *this;
}

void RunningHash::add(std::string_view bytes) {
  XXH3_128bits_update(&state_->xxh3, bytes.data(), bytes.size());
}

Hash128 RunningHash::value() const {
  const XXH128_hash_t hash = XXH3_128bits_digest(&state_->xxh3);
  return {hash.high64, hash.low64};
}

}  // namespace tidemark
