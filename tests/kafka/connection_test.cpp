#include <absl/strings/escaping.h>
#include <librdkafka/rdkafka.h>
#include <librdkafka/rdkafka_mock.h>

#include <cstdlib>

#include "engine/clock/wall_clock.h"
#include "engine/config/kafka_setting_table.h"
#include "engine/kafka/offset_poller.h"
#include "engine/kafka/topic_link.h"
#include "engine/kafka/topics.h"
#include "tests/kafka/fixture.h"
#include "tests/server/loopback.h"

namespace tidemark::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Connecting : public TopicTest {
 protected:
  static Words runSecurely(const TestTopic& topic, const std::string& address,
                           const Properties& properties) {
    Words words{"run", "--until-end", "--brokers", brokerFact(address), "--topic", topic.name()};
    for (const auto& [name, value] : properties) {
      words.insert(words.end(), {"--set", fmt::format("source.kafka.{}={}", name, value)});
    }
    return words;
  }

  static Words logIn(const TestTopic& topic, const std::string& mechanism,
                     const std::string& password) {
    return runSecurely(topic, "sasl-address",
                       {{"security.protocol", "SASL_SSL"},
                        {"ssl.ca.location", brokerPath("certificate.pem")},
                        {"sasl.mechanism", mechanism},
                        {"sasl.username", "tidemark"},
                        {"sasl.password", password}});
  }

  // Returns its one message.
  std::string expectRefusal(const Words& words) const {
    const Outcome outcome = attempt(words);
    EXPECT_EQ(outcome.status, 1) << outcome.err;
    EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
    EXPECT_TRUE(is_empty(folder.path()));
    return outcome.err;
  }

  void expectNowhere(const std::string& secret, const Outcome& outcome) const {
    EXPECT_THAT(outcome.out + outcome.err, Not(HasSubstr(secret)));
    for (const auto& file : std::filesystem::directory_iterator(folder.path())) {
      if (!file.is_regular_file()) continue;
      EXPECT_EQ(contentOf(file).find(secret), std::string::npos) << file;
    }
  }
};

using PropertyMap = decltype(Cluster::properties);

// No brokers are set, so nothing is connected to.
std::string refusalOfSink(const PropertyMap& source, const PropertyMap& sink) {
  Pipeline pipeline;
  pipeline.source.cluster.properties = source;
  pipeline.sink.cluster.properties = sink;
  try {
    const Producer producer(sinkClusterOf(pipeline), "out");
  } catch (const UsageError& error) {
    return error.what();
  }
  return "accepted";
}

TEST(KafkaProperties, AMisspeltPropertyIsRefusedWithoutItsValue) {
  EXPECT_THAT(refusalOfSink({}, {{"sasl.pasword", "hunter2"}}),
              testing::AllOf(HasSubstr("sink.kafka.sasl.pasword"), Not(HasSubstr("hunter2"))));
}

TEST(KafkaProperties, WhatTheSinkTakesFromTheSourceIsNamedWhereItWasWritten) {
  EXPECT_THAT(refusalOfSink({{"sasl.pasword", "x"}}, {{"linger.ms", "5"}}),
              HasSubstr("source.kafka.sasl.pasword"));
  EXPECT_THAT(refusalOfSink({{"sasl.password", "${TIDEMARK_TEST_UNSET}"}}, {}),
              HasSubstr("source.kafka.sasl.password"));
  EXPECT_THAT(refusalOfSink({{"security.protocol", "ssl"}, {"ssl.ca.location", "absent.pem"}}, {}),
              HasSubstr("[source.kafka] cannot be used"));
}

TEST_F(Connecting, NoPartOfAMalformedSecretIsPrinted) {
  const TestTopic topic(1);
  const Outcome outcome =
      attempt(runSecurely(topic, "sasl-address",
                          {{"security.protocol", "SASL_SSL"},
                           {"ssl.ca.location", brokerPath("certificate.pem")},
                           {"sasl.mechanism", "OAUTHBEARER"},
                           {"enable.sasl.oauthbearer.unsecure.jwt", "true"},
                           {"sasl.oauthbearer.config", "principal=a hunter2"}}));
  EXPECT_NE(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("***"));
  expectNowhere("hunter2", outcome);
}

TEST_F(Connecting, ALargeMessageLimitNeedsNoOtherProperty) {
  TestTopic topic(1);
  topic.send(ordersIn(0, "a", 4));
  succeed(runSecurely(topic, "address", {{"message.max.bytes", "104857600"}}));
  EXPECT_EQ(fates().read(), 4);
}

TEST_F(Connecting, AWrongAddressIsOneMessage) {
  const DeadAddress nobody;
  EXPECT_THAT(expectRefusal({"run", "--brokers", nobody.text(), "--topic", "orders"}),
              testing::AllOf(HasSubstr("Cannot reach Kafka at " + nobody.text()),
                             HasSubstr("Connection refused")));
}

TEST_F(Connecting, AClientThatFailsWhereANewOneSucceedsIsStuck) {
  const TestTopic topic(1);
  const Cluster cluster{brokerFact("address")};
  const DeadAddress nobody;
  KafkaClient sound(cluster, observingRole());
  KafkaClient lost({nobody.text()}, observingRole());
  const OffsetPoller stuck(sound, lost, cluster, TopicList(topic.name()));
  const OffsetPoller cutOff(sound, lost, {nobody.text()}, TopicList(topic.name()));
  EXPECT_TRUE(eventually([&] { return stuck.latest()->clientsAreStuck; }));
  EXPECT_EQ(cutOff.latest()->connection, Connection::Disconnected);
  EXPECT_FALSE(cutOff.latest()->clientsAreStuck);
}

TEST_F(Connecting, AWrongTopicIsOneMessageAndIsNotMade) {
  const TestTopic topic(1);
  const std::string misspelt = topic.name() + "s";
  EXPECT_THAT(expectRefusal({"run", "--brokers", brokerFact("address"), "--topic", misspelt}),
              HasSubstr("has no topic " + misspelt + ". The nearest is " + topic.name() + "."));
  EXPECT_THAT(listTopics({brokerFact("address")}),
              Not(testing::Contains(testing::Field(&TopicSummary::name, misspelt))));
}

TEST_F(Connecting, AWrongPasswordIsOneMessage) {
  const TestTopic topic(1);
  EXPECT_THAT(expectRefusal(logIn(topic, "PLAIN", "not-the-password")),
              testing::AllOf(HasSubstr("refused the login"), Not(HasSubstr("not-the-password"))));
}

TEST_F(Connecting, TlsNeedsTheBrokersCertificate) {
  TestTopic topic(2);
  topic.send(ordersIn(1, "a", 4));
  Properties tls{{"security.protocol", "SSL"}};
  EXPECT_THAT(expectRefusal(runSecurely(topic, "tls-address", tls)), HasSubstr("ssl.ca.location"));

  tls["ssl.ca.location"] = brokerPath("certificate.pem");
  succeed(runSecurely(topic, "tls-address", tls));
  EXPECT_EQ(fates().read(), 4);
}

TEST_F(Connecting, SaslPlainTakesItsPasswordFromTheEnvironment) {
  TestTopic topic(1);
  TestTopic sink(1);
  topic.send(ordersIn(0, "a", 4));
  const std::string password = brokerFact("password");
  setenv("ORDERS_PASSWORD", password.c_str(), 1);  // NOLINT(concurrency-mt-unsafe)
  Words words = logIn(topic, "PLAIN", "${ORDERS_PASSWORD}");
  words.insert(words.end(), {"--set", "sink.topic=" + sink.name()});

  expectNowhere(password, succeed(words));
  EXPECT_EQ(fates().read(), 4);
  EXPECT_THAT(sink.readAll(), Not(testing::IsEmpty()));
  succeed({"run", "--until-end"});
}

TEST_F(Connecting, APasswordThatIsTypedIsUsedAndNotKept) {
  TestTopic topic(1);
  topic.send(ordersIn(0, "a", 4));
  const std::string password = brokerFact("password");
  expectNowhere(password, succeed(logIn(topic, "PLAIN", password)));
  EXPECT_EQ(fates().read(), 4);

  const Outcome again = attempt({"run", "--until-end"});
  EXPECT_EQ(again.status, 2);
  EXPECT_THAT(again.err, HasSubstr("TIDEMARK_SOURCE_KAFKA_SASL_PASSWORD is not set"));
}

TEST_F(Connecting, ScramWorksOrSaysThatTheLibraryIsTooOld) {
  const TestTopic topic(1);
  const Words words = logIn(topic, "SCRAM-SHA-256", brokerFact("password"));
  if (rd_kafka_version() >= 0x02060100) {
    succeed(words);
  } else {
    EXPECT_THAT(expectRefusal(words), testing::AllOf(HasSubstr("too old for SCRAM on Kafka 4"),
                                                     Not(HasSubstr("invalid credentials"))));
  }
}

// The broker takes any unsigned JWT, and ends a connection when its token expires.
class OAuth : public Connecting {
 protected:
  static constexpr int kTokenSeconds = 4;

  [[nodiscard]] Words logInAs(const TestTopic& topic, const std::string& secret) const {
    return runSecurely(topic, "sasl-address",
                       {{"security.protocol", "SASL_SSL"},
                        {"ssl.ca.location", brokerPath("certificate.pem")},
                        {"sasl.mechanism", "OAUTHBEARER"},
                        {"sasl.oauthbearer.token.endpoint.url", endpoint.url("/token")},
                        {"sasl.oauthbearer.client.id", "totals"},
                        {"sasl.oauthbearer.client.secret", secret},
                        {"sasl.oauthbearer.scope", "read write"}});
  }

  Responder endpoint{[](const Responder::Request& request) -> Responder::Answer {
    if (request.head.find(absl::Base64Escape("totals:hunter2")) == std::string::npos)
      return {401, R"({"error":"invalid_client"})"};
    const std::string claims = fmt::format(R"({{"sub":"totals","exp":{}}})",
                                           (toMillis(wallClockNow()) / 1000) + kTokenSeconds + 1);
    return {200, fmt::format(R"({{"access_token":"{}.{}.","expires_in":{}}})",
                             absl::WebSafeBase64Escape(R"({"alg":"none"})"),
                             absl::WebSafeBase64Escape(claims), kTokenSeconds)};
  }};
};

TEST_F(OAuth, TheSourceAndTheSinkOutliveTheirTokens) {
  TestTopic topic(1);
  TestTopic sink(1);
  topic.send(ordersIn(0, "a", 4));
  Words words = logInAs(topic, "hunter2");
  std::erase(words, "--until-end");
  words.insert(words.end(), {"--set", "sink.topic=" + sink.name()});
  Process run(folder, words);
  ASSERT_TRUE(eventuallyReads(4));
  const Time allExpired = wallClockNow() + std::chrono::seconds(kTokenSeconds + 2);
  ASSERT_TRUE(eventually([&] { return wallClockNow() > allExpired; }));
  const std::size_t published = sink.readAll().size();

  topic.send(ordersIn(0, "b", 4, onTheDay("12:00")));
  EXPECT_TRUE(eventuallyReads(8));
  EXPECT_TRUE(eventually([&] { return sink.readAll().size() > published; }));
  expectNowhere("hunter2", finish(run));
  EXPECT_EQ(endpoint.bodies().at(0), "grant_type=client_credentials&scope=read%20write");
}

TEST_F(OAuth, AWrongSecretIsOneMessage) {
  const TestTopic topic(1);
  EXPECT_THAT(expectRefusal(logInAs(topic, "hunter3")),
              testing::AllOf(HasSubstr("invalid_client"), Not(HasSubstr("hunter3"))));
}

using SlowLink = ProgramTest;

// On librdkafka's mock of a broker, which can delay its answers.
TEST_F(SlowLink, IsReadAtItsOwnSpeed) {
  rd_kafka_t* client = rd_kafka_new(RD_KAFKA_PRODUCER, nullptr, nullptr, 0);
  rd_kafka_mock_cluster_t* cluster = rd_kafka_mock_cluster_new(client, 1);
  const std::string address = rd_kafka_mock_cluster_bootstraps(cluster);
  rd_kafka_mock_topic_create(cluster, "orders", 1, 1);
  rd_kafka_brokers_add(client, address.c_str());
  rd_kafka_topic_t* topic = rd_kafka_topic_new(client, "orders", nullptr);
  for (Message& order : ordersIn(0, "a", 50)) {
    rd_kafka_produce(topic, 0, RD_KAFKA_MSG_F_COPY, order.value->data(), order.value->size(),
                     nullptr, 0, nullptr);
  }
  rd_kafka_flush(client, 60'000);
  rd_kafka_mock_broker_set_rtt(cluster, 1, 600);

  succeed({"run", "--until-end", "--trial", "--set", "source.brokers=" + address, "--set",
           "source.topic=orders"});
  EXPECT_EQ(recordsRead(), 50);
  rd_kafka_topic_destroy(topic);
  rd_kafka_mock_cluster_destroy(cluster);
  rd_kafka_destroy(client);
}

}  // namespace
}  // namespace tidemark::test
