#pragma once

#include "engine/advisor/event_summary.h"

namespace tidemark {

// Fills in a study's profiles of lateness.
class Profiler {
 public:
  Profiler(const Digest& digest, Study& study) : study_(study) {
    constexpr std::size_t kMostPartitions = 1000;
    for (const std::string& name : digest.partitions()) {
      if (study.partitions.size() < kMostPartitions) study.partitions.push_back({name});
    }
    for (const auto& [hash, key] : digest.namedKeys()) {
      indexOfKey_[hash] = study.keys.size();
      study.keys.push_back({key});
    }
  }

  void add(const DigestStep& event, Fate fate) {
    const Duration lateness = event.clock - event.eventTime;
    study_.overall.add(lateness, fate);
    if (event.partition < study_.partitions.size()) {
      study_.partitions[event.partition].add(lateness, fate);
    } else {
      study_.profilesAllPartitions = false;
    }
    if (const auto found = indexOfKey_.find(event.key); found != indexOfKey_.end()) {
      study_.keys[found->second].add(lateness, fate);
    } else {
      study_.profilesAllKeys = false;
    }
  }

  // Puts the worst first.
  void finish() {
    const auto rank = [](const LatenessProfile& profile) {
      return std::tuple(-profile.total.missed, -profile.total.late, -profile.longest,
                        std::string_view(profile.name));
    };
    for (std::vector<LatenessProfile>* profiles : {&study_.partitions, &study_.keys}) {
      std::erase_if(*profiles, [](const LatenessProfile& of) { return of.total.events() == 0; });
      std::ranges::sort(*profiles, {}, rank);
    }
  }

 private:
  Study& study_;
  absl::flat_hash_map<KeyHash, std::size_t> indexOfKey_;
};

}  // namespace tidemark
