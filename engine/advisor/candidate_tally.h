#pragma once

#include <absl/container/flat_hash_map.h>

#include "engine/advisor/candidate_stages.h"

namespace tidemark {

// A sum for each candidate. The same few sets come again and again, so it adds up by set, and
// shares those sums out only now and then.
template <class Value>
class CandidateTally {
 public:
  void add(const CandidateSet& set, const Value& value) {
    constexpr std::size_t kMostSets = 4096;
    if (set.none()) return;
    if (set != latestSet_) {
      bySet_[latestSet_] += std::exchange(latestSum_, {});
      latestSet_ = set;
      if (bySet_.size() > kMostSets) shareOut();
    }
    latestSum_ += value;
  }

  [[nodiscard]] Value sumOf(std::size_t candidate) {
    shareOut();
    return latestSet_[candidate] ? sums_[candidate] + latestSum_ : sums_[candidate];
  }

 private:
  void shareOut() {
    for (const auto& [set, sum] : bySet_) {
      for (std::size_t index = 0; index < sums_.size(); ++index) {
        if (set[index]) sums_[index] += sum;
      }
    }
    bySet_.clear();
  }

  CandidateSet latestSet_;
  Value latestSum_{};
  absl::flat_hash_map<CandidateSet, Value, std::hash<CandidateSet>> bySet_;
  std::vector<Value> sums_ = std::vector<Value>(kMostCandidates);
};

}  // namespace tidemark
