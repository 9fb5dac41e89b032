#pragma once

#include <optional>
#include <vector>

#include "engine/domain/health.h"

namespace tidemark {

// Finds the partitions that have stopped sending while others go on. A partition that is merely
// sparse is not among them: its earlier rate must have made 20 records likely within the limit.
class SilenceWatch {
 public:
  struct Silence {
    std::size_t partition = 0;  // an index into Health::partitions
    Duration length{};
  };

  // Samples come in the order of their times.
  void add(const HealthSample& sample, Duration limit);
  [[nodiscard]] std::vector<Silence> silences(Duration limit) const;

  static auto packed(auto& self) { return std::tie(self.tracks_, self.lastDelivery_); }

 private:
  struct Track {
    std::optional<Time> heardAt;
    // Both fade with age, so their ratio is the partition's rate in about the last hour it sent.
    double records = 0;
    double millis = 0;
    Duration silentBesideOthers{};

    static auto packed(auto& self) {
      return std::tie(self.heardAt, self.records, self.millis, self.silentBesideOthers);
    }
  };

  std::vector<Track> tracks_;  // indexed like Health::partitions
  Time lastDelivery_ = kDistantPast;
};

}  // namespace tidemark
