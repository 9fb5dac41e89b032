#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <tuple>

// XXH3, which gives the same values on every machine and in every version, so they can be stored.

namespace tidemark {

struct Hash128 {
  std::uint64_t high = 0;
  std::uint64_t low = 0;

  bool operator==(const Hash128&) const = default;
  static auto packed(auto& self) { return std::tie(self.high, self.low); }
  template <class Hash>
  friend Hash AbslHashValue(Hash hash, const Hash128& value) {
    return Hash::combine(std::move(hash), value.low);
  }
};

[[nodiscard]] std::uint64_t hash64(std::string_view bytes, std::uint64_t seed = 0);
[[nodiscard]] Hash128 hash128(std::string_view bytes);

// hash128 of all that was added so far.
class RunningHash {
 public:
  RunningHash();
  ~RunningHash();
  RunningHash(const RunningHash& other);
  RunningHash& operator=(const RunningHash& other);

  void add(std::string_view bytes);
  [[nodiscard]] Hash128 value() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tidemark
