#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/domain/decision.h"
#include "engine/domain/units.h"

// How the engine's tests write its input and read its output.

namespace tidemark::test {

using Lines = std::vector<std::string>;

// "10:05", "10:05:30.250", both on 2 March 2026; or a whole ISO time.
struct Moment {
  Moment() = default;
  Moment(const char* text);
  Moment(Time exact) : time(exact) {}

  Time time;
};

struct Event {
  enum class Kind : std::uint8_t { Order, Heartbeat, Garbage, View };

  std::string id;
  Moment happened;
  int amount = 1;
  std::string key = "a";
  std::string user;
  std::string partition;
  Kind kind = Kind::Order;
};

// As JSON, for a pipeline whose key is "shop".
[[nodiscard]] std::string payloadOf(const Event& event, std::optional<Moment> arrival = {});
[[nodiscard]] Decimal whole(int amount);

[[nodiscard]] std::string spell(std::optional<Time> time);    // 10:05:30, or "none"
[[nodiscard]] std::string spell(const WindowKey& windowKey);  // 10:00-10:05 a
// 2 for 3.00; with distinct values: 2 for 3.00 by 1
// with measures: 2 for 3.00 [2 - 1.50]
[[nodiscard]] std::string spell(const Totals& totals);
// 2 for 3.00 EUR and 1.00 USD
[[nodiscard]] std::string spell(const UnitTotals& totals);
// 10:00-10:05 a #1 on_time 2 for 3.00 at 10:05:10
[[nodiscard]] std::string spell(const Revision& revision);
// 10:00-10:05 a 1 for 1.00 -> 2 for 3.00
[[nodiscard]] std::string spell(const ResultChange& change);
[[nodiscard]] Lines spell(const std::vector<ResultChange>& changes);

}  // namespace tidemark::test
