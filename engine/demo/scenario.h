#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/base/names.h"
#include "engine/demo/order.h"

// About an hour of made-up orders that shows one thing. A scenario makes only the input: what
// becomes of it is up to the engine.

namespace tidemark {

enum class Scenario : std::uint8_t {
  Story,  // one window gets orders at every stage of its life
  StalledPartition,
  MobileOutage,
  BadSchema,
  RetryStorm,
  WrongClock,
};
template <>
inline constexpr auto kNames<Scenario> = std::array{
    "story", "stalled-partition", "mobile-outage", "bad-schema", "retry-storm", "wrong-clock"};

inline constexpr std::array kIncidents{Scenario::StalledPartition, Scenario::MobileOutage,
                                       Scenario::BadSchema, Scenario::RetryStorm,
                                       Scenario::WrongClock};

struct ScenarioOutline {
  std::string title;
  std::string premise;                // what the producers do
  TimeRange span;                     // every order arrives in it
  std::vector<std::string> settings;  // of its pipeline, as KEY=VALUE
  Time playsFrom;                     // what comes before is read at once
  Time focus;                         // the window that holds this time is the one to watch,
  std::string region;                 // in this region, if there are keys
  std::optional<Time> peak;           // when an incident is at its worst
};

[[nodiscard]] ScenarioOutline outlineOf(Scenario scenario);
// In the order of their arrival. The same seed gives the same orders on every machine.
[[nodiscard]] std::vector<MadeOrder> ordersOf(Scenario scenario, std::uint64_t seed = 1);

}  // namespace tidemark
