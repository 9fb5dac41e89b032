#include "engine/demo/scenario.h"

#include <algorithm>

#include "engine/demo/traffic.h"

namespace tidemark {
namespace {

using namespace std::chrono_literals;

constexpr Time kTen = fromMillis(1'772'445'600'000);  // 2026-03-02T10:00:00Z
constexpr TimeRange kStorySpan{kTen - 5min, kTen + 45min};
constexpr TimeRange kIncidentSpan{kTen - 15min, kTen + 50min};
constexpr std::int64_t kIncidentPartitions = 4;
// A drop in volume is told by the hour before it.
constexpr TimeRange kOutageSpan{kTen - 80min, kIncidentSpan.to};

TimeRange afterTen(Duration from, Duration to) {
  return {kTen + from, kTen + to};
}

Time anyTimeIn(TimeRange range, Random& random) {
  return range.from + random.within(range.to - range.from);
}

// Far more are late than in real life, so that a thousand orders show every fate.
Duration storyDelay(Random& random, bool watched) {
  if (!watched && random.oneIn(50)) return 15min + random.within(9min);
  if (random.oneIn(6)) return 1min + random.within(random.within(9min));
  return 200ms + std::min<Duration>(random.tailed(6s), 1min);
}

// When the stragglers of the watched window arrive: while it is complete, closed, and past the
// cutoff.
std::vector<Time> stragglerArrivals(Random& random) {
  std::vector<Time> arrivals;
  for (const auto& [count, range] :
       {std::pair{4, afterTen(6min, 10min)}, std::pair{3, afterTen(12min, 15min)},
        std::pair{7, afterTen(17min, 28min)}, std::pair{3, afterTen(37min, 41min)}}) {
    for (int made = 0; made < count; ++made) arrivals.push_back(anyTimeIn(range, random));
  }
  return arrivals;
}

std::vector<MadeOrder> storyOrders(std::uint64_t seed) {
  const TimeRange watched = afterTen(0min, 5min);
  Random random(seed);
  std::vector<MadeOrder> orders;
  const auto place = [&](Time placedAt, Time arrivesAt) {
    orders.push_back({.id = orders.size() + 1,
                      .placedAt = placedAt,
                      .arrivesAt = arrivesAt,
                      .user = random.below(100'000),
                      .cents = 1999 + random.tailed(5500)});
  };
  for (Time at = kStorySpan.from; at < kStorySpan.to; at += 1s + random.within(4s)) {
    place(at, at + storyDelay(random, watched.contains(at)));
    if (!random.oneIn(60)) continue;
    MadeOrder copy = orders.back();
    copy.arrivesAt += 20s + random.within(4min);
    orders.push_back(copy);
  }
  for (const Time arrival : stragglerArrivals(random)) {
    place(anyTimeIn(afterTen(20s, 280s), random), arrival);
  }
  return orders;
}

// Orders are picked by their id, so that a retried order suffers as its first copy does.
void suffer(Scenario incident, MadeOrder order, Random& random, std::vector<MadeOrder>& sent) {
  const auto placedIn = [&](Duration from, Duration to) {
    return afterTen(from, to).contains(order.placedAt);
  };
  switch (incident) {
    case Scenario::StalledPartition:
      if (order.partition == kIncidentPartitions - 1 &&
          afterTen(2min, 34min).contains(order.arrivesAt)) {
        order.arrivesAt = kTen + 30min + (order.arrivesAt - (kTen + 2min)) / 8;
      }
      break;
    case Scenario::MobileOutage:
      if (order.region == Region::ApSouth && placedIn(-5min, 15min) && order.id % 20 != 0) {
        order.arrivesAt = anyTimeIn(afterTen(32min, 36min), random);
      }
      break;
    case Scenario::BadSchema:
      order.versionTwo = order.region == Region::UsEast && placedIn(2min, 1h) && order.id % 3 != 0;
      break;
    case Scenario::RetryStorm:
      for (std::int64_t left = placedIn(0min, 12min) ? 1 + random.below(4) : 0; left > 0; --left) {
        sent.emplace_back(order).arrivesAt += 5s + random.within(7min);
      }
      break;
    case Scenario::WrongClock:
      if (order.region == Region::EuWest && placedIn(0min, 15min) && order.id % 2 == 0) {
        order.placedAt += 20min;
      }
      break;
    case Scenario::Story: break;
  }
  sent.push_back(order);
}

std::vector<MadeOrder> incidentOrders(Scenario incident, std::uint64_t seed) {
  const TimeRange span = outlineOf(incident).span;
  Traffic traffic(
      {.records = 4000 * (span.to - span.from) / (kIncidentSpan.to - kIncidentSpan.from),
       .seed = seed,
       .start = span.from,
       .span = span.to - span.from,
       .partitions = kIncidentPartitions,
       .incidents = false});
  Random random(seed);
  std::vector<MadeOrder> orders;
  for (MadeOrder order = traffic.next(); order.arrivesAt < kIncidentSpan.to;
       order = traffic.next()) {
    // Ordinary stragglers would muddy what the incident did.
    if (order.arrivesAt - order.placedAt < 10min) suffer(incident, order, random, orders);
  }
  return orders;
}

ScenarioOutline incidentOutline(std::string title, std::string premise, std::string region,
                                Duration peak) {
  return {.title = std::move(title),
          .premise = std::move(premise),
          .span = kIncidentSpan,
          .settings = {R"(fields.keys=["region"])", "watermark.idle_timeout=45m",
                       "alerts.watermark_lag=5m", "lateness.cutoff=2h", "recompute.every=off"},
          .region = std::move(region),
          .peak = kTen + peak};
}

ScenarioOutline ownOutline(Scenario scenario) {
  switch (scenario) {
    case Scenario::StalledPartition:
      return incidentOutline("A stalled partition",
                             "One partition stops delivering, and later sends all that it held.",
                             "eu-west", 28min);
    case Scenario::MobileOutage:
      return incidentOutline(
          "A mobile outage",
          "Phones in one region lose the network, and send their orders once it is back.",
          "ap-south", 37min);
    case Scenario::BadSchema:
      return incidentOutline("A bad schema",
                             "A new release of one producer calls the amount “total”.", "us-east",
                             25min);
    case Scenario::RetryStorm:
      return incidentOutline(
          "A retry storm", "Producers miss their acknowledgements, and send orders over and over.",
          "eu-west", 20min);
    case Scenario::WrongClock:
      return incidentOutline("A wrong clock",
                             "One producer's clock runs fast, so its orders come from the future.",
                             "eu-west", 16min);
    case Scenario::Story: break;
  }
  return {.title = "Why a number changes",
          .premise = "Follow one total from its first estimate to its last approval.",
          .span = kStorySpan,
          .settings = {"fields.keys=[]", R"(fields.partition="")", "lateness.cutoff=30m",
                       "recompute.every=30m"}};
}

}  // namespace

ScenarioOutline outlineOf(Scenario scenario) {
  ScenarioOutline outline = ownOutline(scenario);
  outline.focus = kTen;
  outline.playsFrom = outline.span.from;
  if (scenario == Scenario::MobileOutage) outline.span = kOutageSpan;
  outline.settings.insert(
      outline.settings.end(),
      {"name=demo-orders", "window.size=5m", "watermark.out_of_orderness=30s",
       "lateness.allowed=10m", "emit.early_every=3m", "emit.correction_every=5m"});
  return outline;
}

std::vector<MadeOrder> ordersOf(Scenario scenario, std::uint64_t seed) {
  std::vector<MadeOrder> orders =
      scenario == Scenario::Story ? storyOrders(seed) : incidentOrders(scenario, seed);
  const TimeRange span = outlineOf(scenario).span;
  std::erase_if(orders, [&](const MadeOrder& order) { return !span.contains(order.arrivesAt); });
  std::ranges::stable_sort(orders, {}, &MadeOrder::arrivesAt);
  return orders;
}

}  // namespace tidemark
