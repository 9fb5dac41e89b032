#pragma once

#include "engine/advisor/event_summary.h"

namespace tidemark {

// Fills in a analysis's profiles of lateness.
class Profiler {
 public:
  Profiler(const EventSummary& summary, LatenessAnalysis& analysis) : analysis_(analysis) {
    constexpr std::size_t kMostPartitions = 1000;
    for (const std::string& name : summary.partitions()) {
      if (analysis.partitions.size() < kMostPartitions) analysis.partitions.push_back({name});
    }
    for (const auto& [hash, key] : summary.namedKeys()) {
      indexOfKey_[hash] = analysis.keys.size();
      analysis.keys.push_back({key});
    }
  }

  void add(const SummaryStep& event, Fate fate) {
    const Duration lateness = event.clock - event.eventTime;
    analysis_.overall.add(lateness, fate);
    if (event.partition < analysis_.partitions.size()) {
      analysis_.partitions[event.partition].add(lateness, fate);
    } else {
      analysis_.profilesAllPartitions = false;
    }
    if (const auto found = indexOfKey_.find(event.key); found != indexOfKey_.end()) {
      analysis_.keys[found->second].add(lateness, fate);
    } else {
      analysis_.profilesAllKeys = false;
    }
  }

  // Puts the worst first.
  void finish() {
    const auto rank = [](const LatenessProfile& profile) {
      return std::tuple(-profile.total.missed, -profile.total.late, -profile.longest,
                        std::string_view(profile.name));
    };
    for (std::vector<LatenessProfile>* profiles : {&analysis_.partitions, &analysis_.keys}) {
      std::erase_if(*profiles, [](const LatenessProfile& of) { return of.total.events() == 0; });
      std::ranges::sort(*profiles, {}, rank);
    }
  }

 private:
  LatenessAnalysis& analysis_;
  absl::flat_hash_map<KeyHash, std::size_t> indexOfKey_;
};

}  // namespace tidemark
