#pragma once

#include <cstdint>
#include <iosfwd>
#include <queue>
#include <vector>

#include "engine/demo/order.h"
#include "engine/demo/random.h"

namespace tidemark {

// The defaults make the bundled example.
struct TrafficSettings {
  std::int64_t records = 150'000;
  std::uint64_t seed = 1;
  Time start = fromMillis(1'772'442'000'000);  // 2026-03-02T09:00:00Z
  Duration span = std::chrono::hours(3);       // about how long the records take to arrive
  std::int64_t tenants = 6;                    // each sells in every region
  std::int64_t partitions = 8;
  bool incidents = true;  // without them, only ordinary lateness and retries
  bool asShop = false;    // see OrderFormatter
};

// Made-up orders in the order of their arrival, without end. The same settings give the same
// orders on every machine.
class Traffic {
 public:
  explicit Traffic(const TrafficSettings& settings);

  [[nodiscard]] MadeOrder next();

 private:
  struct InFlight {
    MadeOrder order;
    std::int64_t sent = 0;  // settles ties, which heaps of different libraries would not agree on

    bool operator<(const InFlight& other) const {
      return std::tie(other.order.arrivesAt, other.sent) < std::tie(order.arrivesAt, sent);
    }
  };

  [[nodiscard]] Time timeOfOrder(std::int64_t index) const;
  [[nodiscard]] Duration ordinaryDelay();
  void placeOrder();
  void retry(MadeOrder order);

  TrafficSettings settings_;
  Random random_;
  std::uint64_t firstId_;
  std::int64_t placed_ = 0;
  std::int64_t sent_ = 0;
  Time nextPlacedAt_;
  std::priority_queue<InFlight> inFlight_;
};

// `settings.records` of them as JSON Lines. Stops early if `out` fails.
void writeTraffic(std::ostream& out, const TrafficSettings& settings);

}  // namespace tidemark
