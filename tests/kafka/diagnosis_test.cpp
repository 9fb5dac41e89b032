#include "engine/health/diagnosis.h"

#include "engine/clock/wall_clock.h"
#include "tests/kafka/fixture.h"

// The states of the diagnosis that take a topic. live_test.cpp has those that take an outage.

namespace tidemark::test {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

class TopicDiagnosis : public TopicTest {
 protected:
  [[nodiscard]] testing::AssertionResult eventuallySays(const std::string& words) const {
    std::string said;
    const bool found = eventually([&] {
      const Diagnosis diagnosis = diagnose(status());
      said = diagnosis.headline + ' ' + diagnosis.detail;
      return said.find(words) != std::string::npos;
    });
    return found ? testing::AssertionSuccess() : testing::AssertionFailure() << "It says: " << said;
  }
};

TEST_F(TopicDiagnosis, ABacklogHasItsSizeItsAgeAndItsTimeToDrain) {
  TestTopic topic(1);
  // Large, since the lag is measured after each batch of a megabyte.
  std::vector<Message> orders = ordersIn(0, "a", 3000, wallClockNow() - 1h);
  for (Message& order : orders) {
    order.value = std::string(4000, ' ') + *order.value;
  }
  topic.send(orders);
  Process run(folder, runOn(topic, {"--speed", "50"}));
  ASSERT_TRUE(eventuallySays("will drain in about"));
  const JsonRow row = rows({"status"}).at(0);
  EXPECT_EQ(row.at("diagnosis.condition"), "backlog");
  EXPECT_EQ(row.at("topic.connection"), "connected");
  EXPECT_GT(std::stoll(row.at("topic.lag_records")), 1000);
  EXPECT_THAT(succeed({"status"}).out, AllOf(HasSubstr("Consumer lag"), HasSubstr("drains in")));
  finish(run);
  EXPECT_EQ(diagnose(status()).condition, Condition::NotRunning);
  EXPECT_THAT(succeed({"status"}).out, HasSubstr("when last known"));
}

TEST_F(TopicDiagnosis, FailingOutputIsTheHeadlineAndAnAlert) {
  TestTopic topic(1);
  const DeadAddress nobody;
  topic.send(ordersIn(0, "a", 400));
  Process run(folder,
              runOn(topic, {"--set", "sink.brokers=" + nobody.text(), "--set", "sink.topic=out",
                            "--set", "alerts.output_failing=1s", "--set", "alerts.free_disk=off"}));
  ASSERT_TRUE(eventuallySays("Output has been failing since"));
  EXPECT_THAT(diagnose(status()).detail, HasSubstr(nobody.text()));
  EXPECT_TRUE(eventually([&] {
    return std::ranges::count(status().alerts, AlertKind::OutputFailing, &Alert::kind) == 1;
  }));
  EXPECT_EQ(rows({"status"}).at(0).at("sink.failing"), "true");
  finish(run);
}

TEST_F(TopicDiagnosis, AnOpenTransactionIsNotSilence) {
  TestTopic topic(1);
  topic.send({orderIn(0, "a", wallClockNow() - 1min)});
  Transactions producer(topic);
  producer.send(0, orderAt("b", wallClockNow()));
  Process run(folder, runLiveOn(topic));
  EXPECT_TRUE(eventuallySays("Partition 0 cannot be read from offset"));
  producer.commit();
  EXPECT_TRUE(eventuallySays("every partition is silent"));
  finish(run);
}

TEST_F(TopicDiagnosis, RecordsDeletedUnreadAreAlerted) {
  TestTopic topic(1);
  topic.send(ordersIn(0, "a", 5));
  succeed(runOn(topic, {"--until-end", "--keep-open", "--set", "alerts.free_disk=off"}));
  topic.send(ordersIn(0, "b", 5, onTheDay("10:01")));
  topic.deleteBefore(0, 8);
  succeed({"run", "--until-end"});
  EXPECT_THAT(diagnose(status()).detail, HasSubstr("Offsets 5 to 7 of partition 0"));
  EXPECT_THAT(column("alert", {"alerts", "--firing"}), ElementsAre("lost_records"));
}

}  // namespace
}  // namespace tidemark::test
