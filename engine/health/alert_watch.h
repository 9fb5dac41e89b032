#pragma once

#include <utility>
#include <vector>

#include "engine/config/pipeline.h"
#include "engine/domain/alert.h"
#include "engine/domain/query.h"

namespace tidemark {

// What a figure was during a stretch of its own clock.
struct AlertReading {
  AlertKind kind = AlertKind::WatermarkLag;
  std::optional<std::int64_t> value;  // none: its cause is gone, so there is nothing to wait for
  Time from;
  Moment to;
  std::string subject;
  std::vector<KeyMatch> key;  // of a drop in volume: the value that has dropped the most
};

// Decides when alerts fire and clear. So that none flaps, a figure must stay beyond its limit for a
// while to fire, and then well within it for a while to clear.
class AlertWatch {
 public:
  void judge(const AlertReading& reading, const Pipeline& pipeline);
  // Clears those that were turned off, or whose new limit their last reading is within.
  void followLimits(const Pipeline& pipeline, Moment now);

  // Oldest first.
  [[nodiscard]] std::vector<Alert> firing() const;
  // Each state that an alert has taken since the last call, in order.
  [[nodiscard]] std::vector<Alert> takeChanges() { return std::exchange(changes_, {}); }

  static auto packed(auto& self) { return std::tie(self.tracks_, self.lastId_); }

 private:
  struct Track {
    std::optional<Alert> alert;    // while it fires
    std::optional<Time> turnedAt;  // since when the readings have asked for the other state
    std::int64_t last = 0;
    Time goneAt = kDistantPast;  // its cause; a stretch that began by then is old news

    static auto packed(auto& self) {
      return std::tie(self.alert, self.turnedAt, self.last, self.goneAt);
    }
  };

  void clear(Track& track, Moment at);

  std::vector<Track> tracks_;  // by kind
  AlertId lastId_ = 0;
  std::vector<Alert> changes_;
};

}  // namespace tidemark
