#include "engine/demo/traffic.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <ostream>

#include "engine/base/decimal.h"
#include "engine/demo/incidents.h"

namespace tidemark {
namespace {

using namespace std::chrono_literals;

constexpr std::int64_t kOrdersPerRetry = 100;
constexpr std::int64_t kIdCount = std::int64_t{1} << 40;
// Odd, so its multiples visit every id before any comes again.
constexpr std::uint64_t kIdStride = 0x9E'3779'B97F;

// How long each equal share of the orders takes to be placed: trade picks up, and then eases.
constexpr std::array<std::int64_t, 20> kPace{135, 128, 120, 112, 105, 99, 94, 90,  87,  85,
                                             84,  84,  85,  87,  90,  94, 98, 102, 107, 114};
constexpr std::int64_t kWholePace = std::accumulate(kPace.begin(), kPace.end(), std::int64_t{0});

}  // namespace

Traffic::Traffic(const TrafficSettings& settings)
    : settings_(settings),
      random_(settings.seed),
      firstId_(random_.below(kIdCount)),
      nextPlacedAt_(settings.start) {}

MadeOrder Traffic::next() {
  // No order arrives before it is placed, so nothing that is yet to be placed can overtake.
  while (inFlight_.empty() || inFlight_.top().order.arrivesAt > nextPlacedAt_) placeOrder();
  const MadeOrder order = inFlight_.top().order;
  inFlight_.pop();
  return order;
}

Time Traffic::timeOfOrder(std::int64_t index) const {
  const std::int64_t orders = settings_.records - settings_.records / kOrdersPerRetry;
  const std::int64_t shares = index * std::ssize(kPace);
  const std::int64_t share = std::min(shares / orders, std::ssize(kPace) - 1);
  const Int128 before = std::accumulate(kPace.begin(), kPace.begin() + share, std::int64_t{0});
  const Int128 pace = before * orders + Int128{kPace[share]} * (shares - share * orders);
  return settings_.start +
         Duration(static_cast<std::int64_t>(pace * settings_.span.count() / orders / kWholePace));
}

// Most take a second, one in 25 takes minutes, and one in 1,000 was offline for about an hour.
Duration Traffic::ordinaryDelay() {
  if (random_.oneIn(1000)) return 35min + random_.within(55min);
  return 40ms + (random_.oneIn(25) ? random_.tailed(2min) : random_.tailed(700ms));
}

void Traffic::placeOrder() {
  // The lesser of two draws, so that the first tenants are the busiest.
  const std::int64_t tenant = random_.below(settings_.tenants);
  MadeOrder order{.id = (firstId_ + placed_ * kIdStride) % kIdCount,
                  .placedAt = nextPlacedAt_,
                  .arrivesAt = nextPlacedAt_ + ordinaryDelay(),
                  .tenant = std::min(tenant, random_.below(settings_.tenants)),
                  .region = static_cast<Region>(random_.below(kRegionCount)),
                  .user = random_.below(100'000),
                  .cents = 299 + random_.tailed(2600),
                  .partition = random_.below(settings_.partitions)};
  if (settings_.incidents) {
    sufferIncidents(order, {settings_.start, settings_.start + settings_.span},
                    settings_.partitions, random_);
  }
  inFlight_.push({order, sent_++});
  if (random_.oneIn(kOrdersPerRetry)) retry(order);
  nextPlacedAt_ = timeOfOrder(++placed_);
}

void Traffic::retry(MadeOrder order) {
  order.arrivesAt += random_.oneIn(10) ? random_.tailed(20min) : random_.tailed(15s);
  if (settings_.incidents && random_.oneIn(150)) order.cents += 500;  // a tip, under the same id
  inFlight_.push({order, sent_++});
}

void writeTraffic(std::ostream& out, const TrafficSettings& settings) {
  constexpr std::size_t kBlockBytes = std::size_t{1} << 18;
  Traffic traffic(settings);
  OrderFormatter formatter(settings.asShop);
  std::string block;
  for (std::int64_t left = settings.records; left > 0 && out;) {
    for (block.clear(); left > 0 && block.size() < kBlockBytes; --left) {
      formatter.append(block, traffic.next());
      block += '\n';
    }
    out << block;
  }
}

}  // namespace tidemark
