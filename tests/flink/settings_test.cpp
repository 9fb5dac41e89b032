#include "engine/clock/wall_clock.h"
#include "engine/config/job_settings.h"
#include "engine/config/pipeline_file.h"
#include "engine/flink/java_properties.h"
#include "engine/flink/job_lag.h"
#include "engine/health/diagnosis.h"
#include "tests/flink/followed_job.h"

namespace tidemark::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;
using testing::Not;
using testing::ThrowsMessage;

TEST(FlinkSettings, WhatIsNotOfferedIsRefusedByName) {
  const std::vector<std::pair<Texts, std::string>> cases{
      {{"window.type=session", "window.gap=5m"}, "window.type"},
      {{"window.type=sliding", "window.slide=1m"}, "window.type"},
      {{"fields.distinct=user"}, "fields.distinct"},
      {{"measures.buyers=count(distinct user)"}, "measures.buyers"},
      {{"watermark.when_all_idle=advance"}, "watermark.when_all_idle"},
      {{"watermark.max_lag=1h"}, "watermark.max_lag"},
      {{"flink.retry_topic="}, "retry_topic"},
      {{"flink.topic=orders"}, "must differ"},
      {{"source.topic="}, "source.topic"}};
  for (const auto& refused : cases) {
    EXPECT_THAT([&] { std::ignore = pipelineOnFlink(refused.first); },
                ThrowsMessage<UsageError>(HasSubstr(refused.second)));
  }
}

TEST(FlinkSettings, AStoreCannotMoveToOrFromFlink) {
  const Pipeline embedded = pipelineOnFlink({"flink.topic=", "flink.retry_topic="});
  EXPECT_THAT([&] { std::ignore = describeChange(embedded, pipelineOnFlink()); },
              ThrowsMessage<UsageError>(HasSubstr("flink.topic")));
}

TEST(FlinkSettings, TheJobSharesWhatDecidesFatesAndNoSecret) {
  const Pipeline pipeline = pipelineOnFlink({"source.kafka.sasl.password=hunter2",
                                             "computed.net=amount * 2", "measures.top=max(net)",
                                             "fields.v2.amount=total", "emit.max_corrections=3"});
  const std::string shared = formatJobSettings(pipeline);
  EXPECT_THAT(shared, Not(testing::AnyOf(HasSubstr("hunter2"), HasSubstr("emit."))));
  EXPECT_EQ(describeJobDifferences(parseStoredPipeline(shared), pipeline), "");
  EXPECT_EQ(formatJobSettings(parseStoredPipeline(shared)), shared);
  const JobPlan plan = JobPlan::fromBytes(JobPlan{pipeline}.toBytes());
  EXPECT_EQ(plan.pipeline.source.cluster.properties.at("sasl.password"), "hunter2");
}

TEST(FlinkSettings, KafkasPropertiesBecomeThoseOfJava) {
  const Scratch folder;
  const auto java = javaPropertiesOf({"b:1",
                                      {{"security.protocol", "sasl_ssl"},
                                       {"ssl.ca.location", folder.write("ca.pem", "PEM")},
                                       {"sasl.mechanisms", "SCRAM-SHA-512"},
                                       {"sasl.username", "me"},
                                       {"sasl.password", R"(a"; b\)"},
                                       {"fetch.wait.max.ms", "5"}}});
  EXPECT_EQ(java, (std::map<std::string, std::string>{
                      {"bootstrap.servers", "b:1"},
                      {"security.protocol", "SASL_SSL"},
                      {"ssl.truststore.type", "PEM"},
                      {"ssl.truststore.certificates", "PEM"},
                      {"sasl.mechanism", "SCRAM-SHA-512"},
                      {"sasl.jaas.config",
                       R"(org.apache.kafka.common.security.scram.ScramLoginModule required )"
                       R"(username="me" password="a\"; b\\";)"}}));
  EXPECT_THAT([] { std::ignore = javaPropertiesOf({"b:1", {{"ssl.crl.location", "x"}}}); },
              ThrowsMessage<UsageError>(HasSubstr("source.kafka.ssl.crl.location")));
}

TEST(JobMessageText, WhatIsMalformedIsNamedAndALaterVersionStops) {
  JobMessageText text(pipelineOnFlink());
  TextArena kept;
  const std::string total =
      R"({"v":1,"type":"total","subtask":0,"window_start":0,"window_end":300000,"clock":1,)";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "not a JSON object"},
      {"[1]", "not a JSON object"},
      {R"({"type":"total"})", R"("v")"},
      {R"({"v":1,"type":"sum","subtask":0})", R"("type")"},
      {R"({"v":1,"type":"total","subtask":-1})", R"("subtask")"},
      {total + R"("key":["a","b"],"count":1,"sum":"1"})", R"("key")"},
      {total + R"("key":[1],"count":1,"sum":"1"})", R"("key")"},
      {total + R"("key":["a"],"count":1,"sum":1.5})", R"("sum")"},
      {total + R"("key":["a"],"count":-1,"sum":"1"})", R"("count")"},
      {R"({"v":1,"type":"held","subtask":0,"reason":"future","arrival":1,"offset":1,)"
       R"("topic":"other","partition":0})",
       R"("topic")"},
      {R"({"v":1,"type":"held","subtask":0,"reason":"future","arrival":1,"offset":1,)"
       R"("topic":"orders","partition":0,"context":"/w=="})",
       R"("context")"}};
  for (const auto& [message, fault] : cases)
    EXPECT_THAT(std::get<UnreadableMessage>(text.parse(message, kept).body).fault,
                HasSubstr(fault));
  EXPECT_TRUE(std::holds_alternative<JobTotal>(
      text.parse(total + R"("key":["a"],"count":1,"sum":"1.5","unknown":true})", kept).body));
  EXPECT_THAT([&] { std::ignore = text.parse(R"({"v":2})", kept); },
              ThrowsMessage<Error>(HasSubstr("has version 2")));
}

TEST(JobLag, HasTheAgeOfTheOldestEndThatTheJobHasNotReached) {
  JobLag lag({});
  const Time start = timeOf("10:00");
  const auto measure = [&](std::int64_t end, std::int64_t read, Duration after) {
    const OffsetPoll poll{.shape = {TopicList("orders"), [](const std::string&) { return 1; }},
                          .extents = {{.stable = end, .end = end}}};
    const PartitionLag one = lag.measure(poll, {read}, 4s, start + after).at(0);
    return std::pair(one.records(), one.age);
  };
  EXPECT_EQ(measure(100, 0, 0s), std::pair(100L, Duration(0s)));
  EXPECT_EQ(measure(200, 50, 10s), std::pair(150L, Duration(6s)));
  EXPECT_EQ(measure(300, 150, 20s), std::pair(150L, Duration(6s)));
  EXPECT_EQ(measure(300, 299, 60s), std::pair(0L, Duration(0s)));  // a transaction's marker
}

TEST(JobProblems, EachHasItsOwnCondition) {
  const Time now = wallClockNow();
  Status healthy{.pipeline = pipelineOnFlink(),
                 .health = {.activity = {.fates = {.onTime = 1}}},
                 .engine = EngineState::Live,
                 .run = {.caughtUp = true,
                         .lastRecordAt = now,
                         .lastCommitAt = now,
                         .topic = TopicReport(),
                         .job = JobReport{.id = "job-1", .heardAt = now}},
                 .readAt = now};
  const auto conditionWith = [&](const auto& change) {
    Status status = healthy;
    change(*status.run.job);
    return diagnose(status).condition;
  };
  EXPECT_EQ(diagnose(healthy).condition, Condition::Healthy);
  EXPECT_EQ(conditionWith([](JobReport& job) { job.overdue = 31s; }), Condition::JobStalled);
  EXPECT_EQ(conditionWith([](JobReport& job) { job.otherSettings = "x"; }), Condition::JobOutdated);
  EXPECT_EQ(conditionWith([&](JobReport& job) { job.faultAt = now; }), Condition::JobMessagesLost);
  EXPECT_EQ(conditionWith([&](JobReport& job) { job.askedAt = now - 2min; }),
            Condition::JobNotAnswering);
  healthy.pipeline = pipelineOnFlink({"alerts.job_stalled=off"});
  EXPECT_EQ(conditionWith([](JobReport& job) { job.overdue = 31s; }), Condition::JobStalled);
}

}  // namespace
}  // namespace tidemark::test
