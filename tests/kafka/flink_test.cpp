#include <csignal>
#include <random>

#include "engine/base/text.h"
#include "engine/health/diagnosis.h"
#include "tests/kafka/fixture.h"
#include "tests/server/loopback.h"
#include "tests/support/input/encoding.h"

namespace tidemark::test {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr PartitionId kSourcePartitions = 3;

// On the cluster that scripts/flink runs in TIDEMARK_FLINK_DIR. They share its slots, and one of
// them kills a TaskManager.
class FlinkOutage : public TopicTest {
 protected:
  void SetUp() override {
    const char* home = std::getenv("TIDEMARK_FLINK_DIR");  // NOLINT(concurrency-mt-unsafe)
    if (home == nullptr) GTEST_SKIP() << "No Flink: scripts/test starts it.";
    TopicTest::SetUp();
    cluster = home;
    source.emplace(kSourcePartitions);
  }

  void TearDown() override {
    if (!job.empty()) std::ignore = flink("cancel " + job);
  }

  void writePipeline(const std::string& address, const std::string& more) {
    config = folder.write("orders.toml",
                          fmt::format("source.brokers = '{0}'\nsource.topic = '{1}'\n"
                                      "flink.topic = '{1}-out'\nflink.retry_topic = '{1}-retry'\n"
                                      "recompute.every = 'off'\nlateness.cutoff = '2h'\n{2}",
                                      brokerFact(address), source->name(), more));
  }

  [[nodiscard]] Outcome flink(const std::string& words) const {
    const std::string command =
        fmt::format("'{}' {} >'{}' 2>'{}'", TIDEMARK_FLINK_SCRIPT, words,
                    folder.path("out").string(), folder.path("err").string());
    const int status = std::system(command.c_str());  // NOLINT(concurrency-mt-unsafe)
    return {WEXITSTATUS(status), std::string(trimmed(contentOf(folder.path("out")))),
            contentOf(folder.path("err"))};
  }

  void submit(const std::string& options = "") {
    const Outcome submitted = flink("submit " + config + ' ' + options);
    ASSERT_EQ(submitted.status, 0) << submitted.err;
    job = submitted.out;
  }

  void send(const std::vector<Message>& messages) {
    source->send(messages);
    sent += std::ssize(messages);
  }

  void moveTo(Time time) {
    for (PartitionId partition = 0; partition < kSourcePartitions; ++partition) {
      const std::string beat =
          fmt::format(R"({{"heartbeat":true,"event_time":{}}})", toMillis(time));
      send({{.value = beat, .partition = partition, .timestamp = time}});
    }
    ASSERT_TRUE(eventuallyReads(sent));
    ASSERT_TRUE(eventually([&] { return status().health.watermark == time - 10s; }));
  }

  void decide(Words words) const {
    words.insert(words.end(), {"--why", "a test"});
    succeed(words);
    EXPECT_TRUE(eventually([&] {
      const Status now = status();
      return column("action", {"audit"}).back() != "sent_to_job" && now.run.job->unanswered == 0;
    }));
  }

  std::filesystem::path cluster;
  std::optional<TestTopic> source;
  std::string config;
  std::string job;
  std::int64_t sent = 0;
};

// Orders that are late by anything up to hours, copies of them, and some with a misspelt field.
class HardTraffic {
 public:
  std::vector<Message> next(int count) {
    std::vector<Message> messages;
    while (count-- > 0) {
      clock_ += 1s;
      const Duration delay = random_() % 10 == 0 ? 1s * (random_() % 12'000) : 1s * (random_() % 8);
      std::string payload = fmt::format(
          R"({{"event_id":"o{}","event_time":{},"tenant":"t{}","region":"eu","amount":{}.{:02}}})",
          payloads_.size(), toMillis(clock_ - delay), random_() % 7, random_() % 90,
          random_() % 100);
      if (random_() % 12 == 0 && !payloads_.empty()) {
        payload = payloads_[random_() % payloads_.size()];
      } else {
        payloads_.push_back(payload);
      }
      if (random_() % 50 == 0) payload.replace(payload.find("amount"), 6, "amuont");
      messages.push_back({.value = payload,
                          .partition = static_cast<PartitionId>(random_() % kSourcePartitions),
                          .timestamp = clock_});
    }
    return messages;
  }

 private:
  std::mt19937 random_{7};
  Time clock_ = onTheDay("04:00");
  std::vector<std::string> payloads_;
};

TEST_F(FlinkOutage, NothingIsLostOrCountedTwiceThroughKillsAndAnotherParallelism) {
  writePipeline("address", "measures.largest = 'max(amount)'\nalerts.job_stalled = '3s'\n");
  HardTraffic traffic;
  const auto underTraffic = [&](const std::function<void()>& mishap) {
    {
      const std::jthread sending([&](const std::stop_token& stop) {
        for (int round = 0; round < 10 || !stop.stop_requested(); ++round) {
          send(traffic.next(40));
          std::this_thread::sleep_for(100ms);
        }
      });
      const std::int64_t before = fates().read();
      EXPECT_TRUE(eventually([&] { return fates().read() > before; }));
      mishap();
    }
    EXPECT_TRUE(eventuallyReads(sent)) << fates().read() << " of " << sent;
  };
  send(traffic.next(2000));
  ASSERT_NO_FATAL_FAILURE(submit());
  std::optional<Process> run;
  run.emplace(folder, Words{"run", config});
  ASSERT_TRUE(eventuallyReads(sent));
  const std::string published = succeed({"revisions", "--format", "csv"}).out;

  underTraffic([&] {
    ASSERT_EQ(kill(std::stoi(contentOf(cluster / "taskmanager-1.pid")), SIGKILL), 0);
    EXPECT_EQ(flink("start").status, 0);
  });
  underTraffic([&] {
    run->signal(SIGKILL);
    run->wait();
    run.emplace(folder, Words{"run", config});
  });
  underTraffic([&] {
    const std::string savepoint = flink("savepoint " + job).out;
    EXPECT_TRUE(eventually([&] { return diagnose(status()).condition == Condition::JobStalled; }));
    const Outcome fromNothing = flink("submit " + config);
    EXPECT_EQ(fromNothing.status, 2);
    EXPECT_THAT(fromNothing.err, HasSubstr("would count records twice"));
    submit("--parallelism 3 --from " + savepoint);
  });
  EXPECT_EQ(status().run.job->parallelism, 3);

  ASSERT_NO_FATAL_FAILURE(moveTo(onTheDay("23:00")));
  succeed({"reconcile", "--from", "2026-03-02", "--to", "2026-03-03"});
  const Words retry{
      "quarantine", "retry", "--all", "--set", "computed.amount=coalesce(amount, amuont)",
      "--why",      "a test"};
  decide({retry.begin(), retry.end() - 2});
  decide({"cutoff", "approve", "--all"});
  EXPECT_EQ(status().pendingEntries(), 0);
  EXPECT_EQ(status().run.job->fault, "");
  EXPECT_THAT(findProblems(status()),
              Contains(testing::Field(&Diagnosis::condition, Condition::JobOutdated)));
  succeed({"reconcile", "--from", "2026-03-02", "--to", "2026-03-03"});
  finish(*run);
  succeed({"verify"});
  EXPECT_THAT(succeed({"revisions", "--format", "csv"}).out, testing::StartsWith(published));

  succeed({"record", "topic.jsonl", "--config", config, "--until-end"});
  succeed({"run", "topic.jsonl", "--config", config, "--store", "embedded.db"});
  for (Words words : {retry, Words{"cutoff", "approve", "--all", "--why", "a test"}}) {
    words.insert(words.end(), {"--store", "embedded.db"});
    succeed(words);
  }
  for (const std::string field : {"window_start", "key.tenant", "count", "sum", "measures.largest"})
    EXPECT_EQ(column(field, {"results"}), column(field, {"results", "--store", "embedded.db"}));
}

TEST_F(FlinkOutage, IdsLastAsLongAsInTheEngineOnASecuredTopicOfAvro) {
  const Responder registry{[](const Responder::Request&) {
    std::string body = R"({"schema":)";
    appendJsonString(body, kOrderSchema);
    return Responder::Answer{200, body + '}'};
  }};
  writePipeline("sasl-address",
                fmt::format("store.retention = '6h'\nsource.registry.url = '{}'\n[source.kafka]\n"
                            "security.protocol = 'SASL_SSL'\nssl.ca.location = '{}'\n"
                            "sasl.mechanism = 'PLAIN'\nsasl.username = 'tidemark'\n"
                            "sasl.password = '${{FLINK_TEST_PASSWORD}}'\n",
                            registry.url(""), brokerPath("certificate.pem")));
  // NOLINTNEXTLINE(concurrency-mt-unsafe)
  setenv("FLINK_TEST_PASSWORD", brokerFact("password").c_str(), 1);
  const Message avro{.value = schemaPrefix(1) + avroOrder("a"), .timestamp = onTheDay("10:01")};
  const auto json = [](const std::string& id, const std::string& placed, const std::string& came) {
    return Message{
        .value = orderAt(id, onTheDay(placed)), .partition = 0, .timestamp = onTheDay(came)};
  };
  send({avro, json("b", "10:00", "10:01")});
  ASSERT_NO_FATAL_FAILURE(submit());
  Process run(folder, {"run", config});

  ASSERT_NO_FATAL_FAILURE(moveTo(onTheDay("11:00")));
  send({json("b", "11:00", "11:00"), avro});  // with a new time, and after its window has closed
  ASSERT_NO_FATAL_FAILURE(moveTo(onTheDay("13:00")));
  EXPECT_EQ(fates().duplicate, 2);
  send({json("b", "13:00", "13:00"), json("b", "10:00", "13:00")});  // past the cutoff
  ASSERT_NO_FATAL_FAILURE(moveTo(onTheDay("17:00")));
  EXPECT_EQ(std::pair(fates().onTime, fates().duplicate), std::pair(3L, 3L));
  send({avro, json("b", "13:00", "17:00")});  // which the sweep of expired ids has kept
  ASSERT_NO_FATAL_FAILURE(moveTo(onTheDay("17:01")));
  EXPECT_EQ(fates().duplicate, 4);
  EXPECT_THAT(column("reason", {"quarantine", "list"}), ElementsAre("expired"));
  EXPECT_THAT(column("payload", {"quarantine", "list"}),
              ElementsAre(HasSubstr(R"("event_id":"a")")));

  const Outcome otherJob = flink("submit " + config + " --set window.size=1m");
  const Outcome otherStore =
      attempt({"run", config, "--set", "window.size=1m", "--store", "new.db"});
  for (const Outcome& refused : {otherJob, otherStore}) {
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err, AllOf(HasSubstr("another pipeline"), HasSubstr("window.size")));
  }
  EXPECT_FALSE(exists(folder.path("new.db")));
  finish(run);
  for (const std::string log : {"jobmanager.log", "taskmanager-1.log", "taskmanager-2.log"})
    EXPECT_EQ(contentOf(cluster / log).find(brokerFact("password")), std::string::npos) << log;
}

}  // namespace
}  // namespace tidemark::test
