#include "engine/report/diagnosis.h"

#include "tests/kafka/fixture.h"

// The states of the diagnosis that take a topic. live_test.cpp has those that take an outage.

namespace tidemark::test {
namespace {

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
