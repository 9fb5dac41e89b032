#pragma once

#include <gmock/gmock.h>

#include <thread>

#include "engine/api/status.h"
#include "tests/cli/program.h"
#include "tests/kafka/broker.h"

namespace tidemark::test {

// Runs the program on topics of the real broker, and is skipped if there is none.
class TopicTest : public ProgramTest {
 protected:
  void SetUp() override;

  // The words of `tidemark run` on the topic, and then `more`.
  [[nodiscard]] static Words runOn(const TestTopic& topic, const Words& more = {});
  // Windows and an idle timeout of seconds, for records that happen now.
  [[nodiscard]] static Words runLiveOn(const TestTopic& topic, const Words& more = {});

  // Empty while there is no store.
  [[nodiscard]] Status status() const;
  [[nodiscard]] FateCounts fates() const { return status().health.activity.fates; }
  [[nodiscard]] bool eventuallyReads(std::int64_t records) const;
  [[nodiscard]] bool eventuallyIs(EngineState state) const;

  // Sends SIGTERM, and expects a clean exit.
  static Outcome finish(Process& run);
};

// "10:00" or "10:00:30" on 2 March 2026.
[[nodiscard]] Time onTheDay(const std::string& time);
// An order that has no arrival time of its own.
[[nodiscard]] std::string orderAt(const std::string& id, Time placed);
// Such an order, with the time as its timestamp too.
[[nodiscard]] Message orderIn(PartitionId partition, const std::string& id, Time placed);
// One a second from `first` on, named PREFIX0, PREFIX1 and so on.
[[nodiscard]] std::vector<Message> ordersIn(PartitionId partition, const std::string& prefix,
                                            int count, Time first = onTheDay("10:00"));

// Sends an order that happens now to each of the partitions, many times a second.
class LiveOrders {
 public:
  LiveOrders(TestTopic& topic, PartitionId partitions);
  // Returns how many were sent.
  std::int64_t stop();

 private:
  std::int64_t sent_ = 0;
  std::jthread thread_;
};

}  // namespace tidemark::test
