#include <fmt/format.h>

#include <fstream>

#include "engine/base/text.h"
#include "tests/kafka/fixture.h"
#include "tests/server/loopback.h"
#include "tests/support/input/encoding.h"

namespace tidemark::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// With the registry that scripts/registry runs, and Confluent's serializers.
class RealRegistry : public TopicTest {
 protected:
  void SetUp() override {
    const char* home = std::getenv("TIDEMARK_REGISTRY_DIR");  // NOLINT(concurrency-mt-unsafe)
    if (home == nullptr) GTEST_SKIP() << "No registry: scripts/test starts one.";
    std::ifstream(std::filesystem::path(home) / "url") >> url;
    TopicTest::SetUp();
  }

  static void writeOrders(const std::string& arguments) {
    const std::string command = fmt::format(
        "'{0}/scripts/python' '{0}/tests/kafka/write_orders.py' {1}", TIDEMARK_SOURCE, arguments);
    // NOLINTNEXTLINE(concurrency-mt-unsafe)
    ASSERT_EQ(std::system(command.c_str()), 0);
  }

  // The revisions that `run` with these words gives, and then the reason of each entry.
  std::string outcomeOf(Words run, const std::string& store) const {
    run.insert(run.end(),
               {"--store", store, "--set", R"(fields.keys=["shop.tenant","shop.region"])"});
    succeed(run);
    succeed({"verify", "--store", store});
    return succeed({"revisions", "--store", store, "--format", "csv"}).out +
           testing::PrintToString(column("reason", {"quarantine", "list", "--store", store}));
  }

  std::string outcomeOnTopic(const std::string& format) const {
    const TestTopic topic(1);
    writeOrders(fmt::format("{} {} {} {}", format, brokerFact("address"), topic.name(), url));
    return outcomeOf(runOn(topic, {"--until-end", "--set", "source.registry.url=" + url}),
                     format + ".db");
  }

  std::string url;
};

TEST_F(RealRegistry, SchemasThatEvolveAndReferToOthersGiveWhatJsonGives) {
  const std::string expected = outcomeOnTopic("json");
  ASSERT_THAT(expected, testing::AllOf(HasSubstr("zoë"), HasSubstr("invalid"), HasSubstr("late")));
  for (const std::string format : {"avro", "protobuf"}) {
    EXPECT_EQ(outcomeOnTopic(format), expected) << format;
    succeed({"record", format + ".jsonl", "--store", format + ".db"});
    EXPECT_EQ(outcomeOf({"run", format + ".jsonl"}, format + "-again.db"), expected) << format;
  }
}

TEST_F(RealRegistry, AvroFilesOfEveryCodecGiveWhatTheTopicGives) {
  std::ignore = outcomeOnTopic("json");
  const std::vector<std::string> sums = column("sum", {"results", "--store", "json.db"});
  for (const std::string codec : {"null", "deflate", "snappy", "zstandard"}) {
    writeOrders(fmt::format("{} '{}'", codec, folder.path(codec + ".avro").string()));
    std::ignore = outcomeOf({"run", codec + ".avro"}, codec + ".db");
    EXPECT_EQ(column("sum", {"results", "--store", codec + ".db"}), sums) << codec;
  }
}

TEST_F(RealRegistry, AnIdThatItLacksMakesThatRecordInvalid) {
  TestTopic topic(1);
  topic.send(ordersIn(0, "a", 30));
  topic.send(
      {{.value = std::string("\0\x7F\0\0\1", 5) + avroOrder("x"), .timestamp = onTheDay("10:01")}});
  succeed(runOn(topic, {"--until-end", "--set", "source.registry.url=" + url}));
  EXPECT_EQ(fates(), (FateCounts{.onTime = 30, .quarantined = 1}));
  EXPECT_THAT(succeed({"quarantine", "list", "--format", "json"}).out, HasSubstr("does not have"));
}

// With a registry of its own, which has the same schema under every id, and can be made to fail.
class Schemas : public TopicTest {
 protected:
  static Message avroMessage(char schema, const std::string& record) {
    return {.value = schemaPrefix(schema) + record, .timestamp = onTheDay("10:00")};
  }

  [[nodiscard]] Words runWithRegistry(const TestTopic& topic, Words more = {}) const {
    more.insert(more.end(), {"--set", "source.registry.url=" + registry.url("")});
    return runOn(topic, more);
  }

  std::atomic<int> httpStatus = 200;
  Responder registry{[this](const Responder::Request&) {
    std::string body = R"({"schema":)";
    appendJsonString(body, kOrderSchema);
    return Responder::Answer{httpStatus, body + '}'};
  }};
};

TEST_F(Schemas, ARunWaitsForARegistryThatFailsAndSaysSo) {
  TestTopic topic(1);
  topic.send({avroMessage(1, avroOrder("a"))});
  Process run(folder, runWithRegistry(topic));
  ASSERT_TRUE(eventuallyReads(1));
  // A proxy's 404 is not the registry's word that it lacks the schema.
  for (char schema = 2; const int failure : {503, 404, 401}) {
    httpStatus = failure;
    topic.send({avroMessage(schema, avroOrder(std::to_string(failure)))});
    EXPECT_TRUE(eventually([&] {
      return attempt({"status", "--format", "json"}).out.find("registry_unreachable") !=
             std::string::npos;
    }));
    httpStatus = 200;
    ASSERT_TRUE(eventuallyReads(schema++));
    EXPECT_TRUE(eventually([&] { return status().run.registryProblem.empty(); }));
  }
  EXPECT_THAT(finish(run).err, HasSubstr("quarantines nothing"));
  EXPECT_EQ(fates(), FateCounts{.onTime = 4});
}

TEST_F(Schemas, EntriesAreShownAsJsonAndMendedWithoutTheRegistry) {
  TestTopic topic(1);
  const std::string good = avroOrder("b");
  const std::string worded = good.substr(0, good.size() - 2) + avroLong(1) + avroBytes("five");
  topic.send({avroMessage(1, avroOrder("a")), avroMessage(1, worded), avroMessage(1, "\x7F")});
  succeed(runWithRegistry(topic, {"--until-end", "--set", "source.registry.username=me", "--set",
                                  "source.registry.password=hunter2"}));
  EXPECT_THAT(registry.requests().at(0).head, HasSubstr("Basic bWU6aHVudGVyMg=="));
  EXPECT_EQ(contentOf(folder.path("tidemark.db")).find("hunter2"), std::string::npos);
  const std::size_t asked = registry.requests().size();

  const std::vector<JsonRow> entries = rows({"quarantine", "list"});
  ASSERT_EQ(entries.size(), 2);
  EXPECT_THAT(entries[0].at("payload"), HasSubstr(R"("amount":"five")"));
  EXPECT_THAT(entries[0].at("payload_base64"), testing::StartsWith("AAAAAAEC"));
  succeed({"quarantine", "amend", entries[0].at("id"), "--payload", orderAt("b", onTheDay("10:00")),
           "--by", "me", "--why", "a word"});
  EXPECT_THAT(succeed({"trace", "a"}).out, HasSubstr("acme"));
  succeed({"verify"});
  EXPECT_EQ(registry.requests().size(), asked);
}

TEST_F(Schemas, AFileOfThePipelineDescribesMessagesWithNoPrefix) {
  TestTopic topic(1);
  topic.send({{.value = avroOrder("a"), .timestamp = onTheDay("10:00")}});
  folder.write("order.avsc", kOrderSchema);
  succeed(runOn(topic, {"--until-end", "--set", "source.schema=order.avsc"}));
  std::filesystem::remove(folder.path("order.avsc"));
  succeed({"verify"});
  EXPECT_THAT(column("sum", {"results"}), ElementsAre("5.00"));
}

TEST_F(Schemas, TheIdMayBeInAHeader) {
  TestTopic topic(1);
  topic.send({{.value = avroOrder("a"),
               .headers = {{"__value_schema_id", '\1' + std::string(16, '\xAB')}},
               .timestamp = onTheDay("10:00")}});
  succeed(runWithRegistry(topic, {"--until-end"}));
  EXPECT_EQ(fates(), FateCounts{.onTime = 1});
  EXPECT_THAT(registry.requests().at(0).head, HasSubstr("/schemas/guids/abababab-abab-"));
  succeed({"verify"});
}

}  // namespace
}  // namespace tidemark::test
