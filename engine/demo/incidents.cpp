#include "engine/demo/incidents.h"

#include <algorithm>

namespace tidemark {
namespace {

// Times are given as minutes into a recording of three hours.
class Incidents {
 public:
  Incidents(MadeOrder& order, TimeRange recording, Random& random)
      : order_(order), recording_(recording), random_(random) {}

  // It takes 28 minutes over 3 minutes of orders, and then catches up within 8.
  void slowPartition() {
    if (placedIn(70, 73)) {
      delayTo(at(70) + (order_.placedAt - at(70)) * 28 / 3);
    } else if (placedIn(73, 106)) {
      delayTo(at(98) + (order_.placedAt - at(73)) * 8 / 33);
    }
  }

  // Phones in one region keep their orders, and send them long after the windows have closed.
  void mobileOutage() {
    if (order_.region != Region::ApSouth || !placedIn(45, 70) || !random_.oneIn(4)) return;
    delayTo(at(130) + random_.within(at(6) - at(0)));
  }

  void forgottenTill() {
    if (order_.tenant != 1 || order_.region != Region::EuWest || !placedIn(3, 14)) return;
    if (random_.oneIn(30)) delayTo(at(170) + random_.within(at(1) - at(0)));
  }

  void newProducer() {
    order_.versionTwo = order_.region == Region::UsEast && placedIn(150, 360) && random_.oneIn(12);
  }

  void fastClock() {
    if (placedIn(110, 120) && random_.oneIn(400)) order_.placedAt += std::chrono::minutes(20);
  }

 private:
  [[nodiscard]] Time at(int minute) const {
    return recording_.from + (recording_.to - recording_.from) * minute / 180;
  }
  [[nodiscard]] bool placedIn(int from, int to) const {
    return TimeRange{at(from), at(to)}.contains(order_.placedAt);
  }
  void delayTo(Time time) { order_.arrivesAt = std::max(order_.arrivesAt, time); }

  MadeOrder& order_;
  TimeRange recording_;
  Random& random_;
};

}  // namespace

void sufferIncidents(MadeOrder& order, TimeRange recording, std::int64_t partitions,
                     Random& random) {
  Incidents incidents(order, recording, random);
  if (order.partition == partitions - 1) incidents.slowPartition();
  incidents.mobileOutage();
  incidents.forgottenTill();
  incidents.newProducer();
  incidents.fastClock();
  order.amountLost = random.oneIn(20'000);
}

}  // namespace tidemark
