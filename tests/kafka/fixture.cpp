#include "tests/kafka/fixture.h"

#include <csignal>

#include "engine/api/client.h"
#include "engine/clock/wall_clock.h"
#include "engine/runtime/local_client.h"
#include "engine/runtime/store_file.h"

namespace tidemark::test {

void TopicTest::SetUp() {
  if (!hasBroker()) GTEST_SKIP() << "No broker: scripts/test starts one.";
}

Words TopicTest::runOn(const TestTopic& topic, const Words& more) {
  Words words{"run", "--brokers", brokerFact("address"), "--topic", topic.name()};
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

Words TopicTest::runLiveOn(const TestTopic& topic, const Words& more) {
  Words words = runOn(topic, {"--set", "window.size=1s", "--set", "watermark.out_of_orderness=1s",
                              "--set", "watermark.idle_timeout=2s"});
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

Status TopicTest::status() const {
  const std::filesystem::path store = folder.path("tidemark.db");
  return isStore(store) ? LocalClient(store).status() : Status();
}

bool TopicTest::eventuallyReads(std::int64_t records) const {
  return eventually([&] { return fates().read() >= records; }) && fates().read() == records;
}

bool TopicTest::eventuallyIs(EngineState state) const {
  return eventually([&] { return status().engine == state; });
}

Outcome TopicTest::finish(Process& run) {
  run.signal(SIGTERM);
  Outcome outcome = run.wait();
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return outcome;
}

Time onTheDay(const std::string& time) {
  return parseIso("2026-03-02T" + time + "Z").value();
}

std::string orderAt(const std::string& id, Time placed) {
  return fmt::format(
      R"({{"event_id":"{}","event_time":"{}","tenant":"acme","region":"eu","amount":1}})", id,
      formatIso(placed));
}

Message orderIn(PartitionId partition, const std::string& id, Time placed) {
  return {.value = orderAt(id, placed), .partition = partition, .timestamp = placed};
}

std::vector<Message> ordersIn(PartitionId partition, const std::string& prefix, int count,
                              Time first) {
  std::vector<Message> orders;
  orders.reserve(count);
  for (int at = 0; at < count; ++at) {
    orders.push_back(
        orderIn(partition, prefix + std::to_string(at), first + std::chrono::seconds(at)));
  }
  return orders;
}

LiveOrders::LiveOrders(TestTopic& topic, PartitionId partitions)
    : thread_([this, &topic, partitions](const std::stop_token& stop) {
        while (!stop.stop_requested()) {
          std::vector<Message> orders;
          orders.reserve(partitions);
          for (PartitionId partition = 0; partition < partitions; ++partition) {
            orders.push_back(orderIn(partition, std::to_string(sent_++), wallClockNow()));
          }
          topic.send(orders);
          std::this_thread::sleep_for(Duration(40));
        }
      }) {}

std::int64_t LiveOrders::stop() {
  thread_.request_stop();
  thread_.join();
  return sent_;
}

}  // namespace tidemark::test
