#pragma once

#include "engine/advisor/event_summary.h"
#include "engine/advisor/open_load.h"
#include "engine/domain/window_grid.h"

namespace tidemark {

// A map that forgets what has not been asked for in a long time, and so has a bounded size.
template <class Value>
class RecentMap {
 public:
  // It holds until the next call. A new one is Value().
  [[nodiscard]] Value& operator[](std::uint64_t key) {
    constexpr std::size_t kMostPerGeneration = 900'000;
    if (newer_.size() >= kMostPerGeneration) older_ = std::exchange(newer_, {});
    const auto [found, isNew] = newer_.try_emplace(key);
    if (!isNew) return found->second;
    if (const auto old = older_.find(key); old != older_.end()) found->second = old->second;
    return found->second;
  }

 private:
  absl::flat_hash_map<std::uint64_t, Value> newer_;
  absl::flat_hash_map<std::uint64_t, Value> older_;
};

// Estimates what each event would add to the engine's state, and the end of the window that keeps
// it there.
class StateModel {
 public:
  // An id is in `rememberedIds` with what it costs until it is forgotten, and in `load` with the
  // rest.
  StateModel(const EventSummary& summary, OpenLoad& load, OpenLoad& rememberedIds);

  // An event that is not a copy.
  void addId(const SummaryStep& event);
  // One that is counted, too.
  void add(const SummaryStep& event);
  void endInput();
  // So far, and at least a gap. Zero with fixed windows.
  [[nodiscard]] Duration longestSession() const { return longestSession_; }

 private:
  struct LatestOfKey {
    Window session{kDistantPast, kDistantPast};  // with fixed windows, only the end
    std::int64_t sessionBytes = 0;
  };

  void addToWindows(const SummaryStep& event);
  void addToSession(const SummaryStep& event);
  void keepKey(LatestOfKey& latest, Time end);
  [[nodiscard]] bool isNew(KeyHash key, Time time, std::uint32_t value);
  // Sessions end at any time. Rounding those up leaves the load few ends to follow.
  [[nodiscard]] Time rounded(Time end) const;

  OpenLoad& load_;
  OpenLoad& rememberedIds_;
  WindowGrid grid_;
  bool hasIds_;
  std::int64_t keyBytes_;
  Duration grain_{1};
  Duration longestSession_{};
  RecentMap<bool> seen_;
  RecentMap<LatestOfKey> latestOfKey_;
};

}  // namespace tidemark
