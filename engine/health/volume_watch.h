#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/base/text_map.h"
#include "engine/config/pipeline.h"
#include "engine/health/alert_watch.h"

namespace tidemark {

// Finds the values of key fields whose events have gone missing: over the last 10 minutes of the
// clock they have far less than their share of the hour before. Going by shares keeps a quiet
// night from looking like a drop.
class VolumeWatch {
 public:
  // `saved` is from save(), or empty.
  explicit VolumeWatch(std::string_view saved);

  // Some events were counted at `clock`.
  void count(std::string_view key, Time clock, const Pipeline& pipeline, std::int64_t events = 1);
  // One for each minute in which some value had dropped, and one when that ends.
  [[nodiscard]] std::vector<AlertReading> takeReadings() { return std::exchange(readings_, {}); }
  // Nothing if no event was counted since the last call.
  [[nodiscard]] std::optional<std::string> save();

 private:
  static constexpr std::int64_t kRecentMinutes = 10;
  static constexpr std::int64_t kHourMinutes = 60;
  static constexpr std::int64_t kMinutesKept = kHourMinutes + kRecentMinutes + 1;

  // Events by minute of the clock. The minute that has not ended is in neither sum.
  struct Series {
    std::vector<std::int64_t> minutes = std::vector<std::int64_t>(kMinutesKept);  // a ring
    std::int64_t recent = 0;
    std::int64_t hourBefore = 0;

    void endMinute(std::int64_t minute);
    [[nodiscard]] bool wasSteady(std::int64_t minute) const;
    static auto packed(auto& self) { return std::tie(self.minutes, self.recent, self.hourBefore); }
  };
  struct Drop {
    Time since;
    // Its share and rate before the drop began.
    double share = 0;
    double mostLikely = 0;
    double size = 0;  // 0.8: it has 80% less than that share

    static auto packed(auto& self) {
      return std::tie(self.since, self.share, self.mostLikely, self.size);
    }
  };
  struct Value {
    std::size_t field = 0;
    std::string text;  // as a key has it, with JSON's escapes
    Series events;
    std::optional<Drop> drop;

    static auto packed(auto& self) {
      return std::tie(self.field, self.text, self.events, self.drop);
    }
  };
  struct State {
    Time minuteEnds = kDistantPast;
    Series all;
    std::vector<Value> values;
    bool dropping = false;

    static auto packed(auto& self) {
      return std::tie(self.minuteEnds, self.all, self.values, self.dropping);
    }
  };

  [[nodiscard]] static std::size_t slotOf(std::int64_t minute);
  [[nodiscard]] std::int64_t currentMinute() const;
  void tally();
  void tally(std::string_view key, std::int64_t events);
  void advanceTo(Time clock);
  void forgetTheQuietest();
  void index();
  void judge(Value& value, Time clock, double limit);
  void report(Time clock, const Pipeline& pipeline);

  State state_;
  std::size_t slot_ = 0;                            // of the current minute
  std::vector<TextMap<std::size_t>> placeOfValue_;  // by field
  // Events of the current minute that are not yet in `state_`. One look-up for the whole key is
  // cheaper than one for each of its values.
  TextMap<std::int64_t> untallied_;
  std::vector<AlertReading> readings_;
  bool changed_ = false;
};

}  // namespace tidemark
