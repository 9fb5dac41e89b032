#pragma once

#include "engine/domain/health.h"
#include "engine/health/alert_watch.h"
#include "engine/health/silence_watch.h"
#include "engine/store/sqlite/database.h"

namespace tidemark {

// What is carried from one commit to the next, to judge the alerts.
struct WatchState {
  AlertWatch alerts;
  Time judgedUpTo = kDistantPast;       // the samples that start before this
  std::optional<HealthSample> stretch;  // of samples that are still too few for a ratio
  std::optional<Time> waitingSince;     // for the first record, on the wall clock
  SilenceWatch partitions;
  std::vector<KeyMatch> droppedKey;  // of the latest reading of volume_drop

  static auto packed(auto& self) {
    return std::tie(self.alerts, self.judgedUpTo, self.stretch, self.waitingSince, self.partitions,
                    self.droppedKey);
  }
};

[[nodiscard]] WatchState storedWatch(Database& db);
// With the alerts that have changed, which it takes and returns.
std::vector<Alert> storeWatch(Database& db, WatchState& state);

// On the wall clock. It ends any earlier silence of that alert.
void storeSilence(Database& db, AlertKind kind, TimeRange span);
void markSilenced(Database& db, std::vector<Alert>& alerts, Time now);

// What a VolumeWatch has saved, or nothing.
[[nodiscard]] std::string storedVolumes(Database& db);
void storeVolumes(Database& db, std::string_view saved);
// Oldest first.
[[nodiscard]] std::vector<Alert> readAlerts(Database& db, const AlertFilter& filter);

}  // namespace tidemark
