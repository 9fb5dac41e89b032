#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/base/histogram.h"
#include "engine/domain/currency.h"
#include "engine/domain/entry.h"
#include "engine/domain/revision.h"

namespace tidemark {

// A ratio of nothing is 0.
[[nodiscard]] constexpr double ratioOf(std::int64_t part, std::int64_t whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

struct FateCounts {
  std::int64_t onTime = 0;
  std::int64_t late = 0;
  std::int64_t duplicate = 0;
  std::int64_t heartbeat = 0;
  std::int64_t quarantined = 0;
  std::int64_t filtered = 0;

  [[nodiscard]] std::int64_t events() const { return onTime + late + quarantined; }
  [[nodiscard]] std::int64_t read() const { return events() + duplicate + heartbeat + filtered; }
  [[nodiscard]] double correctionRatio() const { return ratioOf(late, events()); }
  [[nodiscard]] double quarantineRatio() const { return ratioOf(quarantined, events()); }
  [[nodiscard]] double duplicateRatio() const { return ratioOf(duplicate, events() + duplicate); }

  void add(Fate fate);
  FateCounts& operator+=(const FateCounts& other);
  friend FateCounts operator-(const FateCounts& a, const FateCounts& b);
  bool operator==(const FateCounts&) const = default;
  static auto packed(auto& self) {
    return std::tie(self.onTime, self.late, self.duplicate, self.heartbeat, self.quarantined,
                    self.filtered);
  }
};

// The mean and the longest of some delays.
struct Delays {
  std::int64_t count = 0;
  Duration total{};
  Duration longest{};

  [[nodiscard]] Duration mean() const { return count == 0 ? Duration() : total / count; }
  void add(Duration delay) { *this += {1, delay, delay}; }
  Delays& operator+=(const Delays& other);
  static auto packed(auto& self) { return std::tie(self.count, self.total, self.longest); }
};

// What happened during some stretch of the clock. Stretches add up.
struct Activity {
  FateCounts fates;
  Histogram lateness;
  Delays toFirstRevision;  // from a result's first event
  Delays toFinal;          // from a window's end

  Activity& operator+=(const Activity& other);
  static auto packed(auto& self) {
    return std::tie(self.fates, self.lateness, self.toFirstRevision, self.toFinal);
  }
};

// Pending too_late entries.
struct Backlog {
  UnitTotals totals;
  std::optional<Time> oldestArrival;

  Backlog& operator+=(const Backlog& other);
  static auto packed(auto& self) { return std::tie(self.totals, self.oldestArrival); }
};

struct PartitionHealth {
  std::string name;  // empty for records that have no partition
  Time reached;      // its own watermark is this minus out_of_orderness
  Time lastHeard;
  std::int64_t records = 0;
  bool idle = false;
  bool holdsWatermark = false;  // the slowest that is not idle; says nothing about how slow
  bool silent = false;          // by the rule of the alert silent_partition; only a Status has this

  static auto packed(auto& self) {
    return std::tie(self.name, self.reached, self.lastHeard, self.records, self.idle,
                    self.holdsWatermark);
  }
};

// The engine's figures now, and its totals since the store was made. With the open results and
// their ids, this is all that it needs to go on after a restart.
struct Health {
  Activity activity;
  std::int64_t appliedEntries = 0;
  std::int64_t tooLateAfterEnd = 0;  // too late only because an earlier input ended
  std::optional<Time> firstClock;
  std::optional<Time> clock;
  std::optional<Time> watermark;
  Frontiers frontiers;
  std::int64_t revisions = 0;
  std::int64_t stateBytes = 0;
  std::int64_t openWindows = 0;
  std::int64_t waitingWindows = 0;  // over by the clock, and not yet complete
  Backlog backlog;
  std::vector<PartitionHealth> partitions;  // in the order first heard, until one is forgotten
  std::optional<Time> watermarkStartsAt;    // once every partition has had time to speak
  std::int64_t openIds = 0;
  // The furthest that any partition had reached which was forgotten to make room for another.
  std::optional<Time> forgottenReached;
  KeptCurrencies currencies;
  std::int64_t rememberedIds = 0;  // the open ones too
  Duration longestSession{};

  [[nodiscard]] std::optional<Duration> watermarkLag() const;
  [[nodiscard]] double dropRatio() const;
  static auto packed(auto& self) {
    return std::tie(self.activity, self.appliedEntries, self.tooLateAfterEnd, self.firstClock,
                    self.clock, self.watermark, self.frontiers, self.revisions, self.stateBytes,
                    self.openWindows, self.waitingWindows, self.backlog, self.partitions,
                    self.watermarkStartsAt, self.openIds, self.forgottenReached, self.currencies,
                    self.rememberedIds, self.longestSession);
  }
};

// "Partition 7", "Partitions 2 and 7"
[[nodiscard]] std::string describePartitions(std::vector<std::string> names);

struct PartitionSample {
  std::int64_t records = 0;
  Duration lag{};  // the clock minus its own watermark
  bool idle = false;

  static auto packed(auto& self) { return std::tie(self.records, self.lag, self.idle); }
};

// Health during one stretch of the clock. Where nothing happened, there is no sample.
struct HealthSample {
  TimeRange span;
  Activity activity;
  // Levels, not counts: merging keeps the worst.
  std::optional<Duration> watermarkLag;
  std::int64_t stateBytes = 0;
  Backlog backlog;
  std::vector<PartitionSample> partitions;  // indexed like Health::partitions; may be shorter

  void merge(const HealthSample& later);
  static auto packed(auto& self) {
    return std::tie(self.span, self.activity, self.watermarkLag, self.stateBytes, self.backlog,
                    self.partitions);
  }
};

// The input of a short span up to the clock. A day of good records must not hide that all is
// invalid now.
struct RecentInput {
  // Of the newest entries that are still pending, those held for one cause.
  struct Held {
    Reason reason = Reason::Invalid;
    std::string cause;
    std::int64_t entries = 0;  // at least
    double share = 0;          // of the recent events
  };

  TimeRange span;  // on the clock
  Activity activity;
  std::vector<Held> held;  // largest first
};

inline constexpr Duration kSampleSpan = std::chrono::seconds(10);

}  // namespace tidemark
