#include "app/cli/send_traffic.h"

#include <thread>

#include "app/cli/terminal.h"
#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/clock/wall_clock.h"
#include "engine/kafka/producer.h"

namespace tidemark {
namespace {

constexpr Duration kSendingStep(50);
constexpr Duration kLongestSilence = std::chrono::seconds(30);

// Until the broker has acknowledged all, or with `all` false, anything.
void awaitBroker(Producer& producer, bool all, const std::atomic<bool>& stop) {
  std::int64_t acknowledged = producer.acknowledged();
  for (Duration silence{}; !producer.flush(kSendingStep); silence += kSendingStep) {
    if (std::exchange(acknowledged, producer.acknowledged()) != producer.acknowledged()) {
      if (!all) return;
      silence = {};
    }
    if (silence > (stop ? std::chrono::seconds(2) : kLongestSilence)) {
      throw Error("{}", producer.explainSilence());
    }
  }
}

}  // namespace

std::int64_t sendTraffic(const Cluster& cluster, const std::string& topic, TrafficSettings settings,
                         bool atOnce) {
  using std::chrono::system_clock;
  Producer producer(cluster, topic);
  settings.partitions = producer.awaitPartitions();
  if (!atOnce) settings.start = wallClockNow();
  static std::atomic<bool> stop;
  flagInterrupts(stop);
  ProgressBar bar;
  Traffic traffic(settings);
  OrderFormatter formatter(settings.asShop);
  Message message{.value = ""};
  for (std::int64_t sent = 0; sent < settings.records && !stop; ++sent) {
    const MadeOrder order = traffic.next();
    while (!atOnce && !stop && system_clock::now() < order.arrivesAt) {
      std::this_thread::sleep_until(
          std::min<system_clock::time_point>(order.arrivesAt, system_clock::now() + kSendingStep));
    }
    if (stop) break;
    message.value->clear();
    formatter.append(*message.value, order);
    message.partition = static_cast<PartitionId>(order.partition);
    message.timestamp = order.arrivesAt;
    while (!producer.send(message)) awaitBroker(producer, false, stop);
    if (atOnce && sent % 4096 != 0) continue;
    std::ignore = producer.flush(Duration::zero());
    bar.show("Sending", static_cast<double>(sent) / static_cast<double>(settings.records),
             countOf(sent, "record"));
  }
  awaitBroker(producer, true, stop);
  return producer.acknowledged();
}

}  // namespace tidemark
