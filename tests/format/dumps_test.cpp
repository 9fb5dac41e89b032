#include <fmt/core.h>

#include "engine/base/text.h"
#include "tests/support/input/reading.h"

namespace tidemark::test {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;

std::int64_t stamp(int seconds) {
  return toMillis(kMorning + std::chrono::seconds(seconds));
}

std::string payloadOf(std::string_view id) {
  return replaced(order(id, 0), '\n', "");
}

std::string asJsonString(std::string_view text) {
  std::string json;
  appendJsonString(json, text);
  return json;
}

std::string kcatLine(int partition, int offset, int seconds, const std::string& payload) {
  return fmt::format(R"({{"topic":"orders","partition":{},"offset":{},"tstype":"create","ts":{},)"
                     R"("broker":1,"key":null,"payload":{}}})"
                     "\n",
                     partition, offset, stamp(seconds), payload);
}

std::string kcat(int partition, int offset, int seconds, std::string_view id) {
  return kcatLine(partition, offset, seconds, asJsonString(payloadOf(id)));
}

std::string rpk(int partition, int offset, int seconds, std::string_view id) {
  return fmt::format(
      "{{\n  \"topic\": \"orders\",\n  \"value\": {},\n  \"headers\": [\n    {{\"value\": "
      "\"x\"}}\n  ],\n"
      "  \"timestamp\": {},\n  \"partition\": {},\n  \"offset\": {}\n}}\n",
      asJsonString(payloadOf(id)), stamp(seconds), partition, offset);
}

std::string consumer(int partition, int offset, int seconds, std::string_view id) {
  return fmt::format("CreateTime:{}\tPartition:{}\tOffset:{}\tNO_HEADERS\t{{\"k\":1}}\t{}\n",
                     stamp(seconds), partition, offset,
                     id == "b" ? replaced(payloadOf(id), ',', ",\n") : payloadOf(id));
}

TEST(Dumps, PartitionsKeepTheirOrderAndAreMergedByArrival) {
  for (const auto& line : {kcat, rpk, consumer}) {
    const std::vector<Seen> records =
        Reading().run(line(1, 7, 20, "b") + line(1, 8, 15, "c") + line(0, 1, 10, "a") +
                      line(0, 2, 30, "d") + "% Reached end of topic orders [0]\n");
    ASSERT_THAT(idsOf(records), ElementsAre("a", "b", "c", "d"));
    EXPECT_THAT(arrivalsOf(records), ElementsAre(10, 20, 20, 30));
    EXPECT_EQ(records[0].bytes, payloadOf("a"));
    EXPECT_EQ(records[1].partition, "1");
  }
}

TEST(Dumps, JoinedOnesMayEachBeginWithAByteOrderMark) {
  const auto withSchemaId = [](int partition, int offset, int seconds, std::string_view id) {
    return fmt::format("CreateTime:{}\tPartition:{}\tOffset:{}\t{}{}\n", stamp(seconds), partition,
                       offset, "\0\0\0\0\n"s, payloadOf(id));
  };
  for (const auto& line : {kcat, rpk, consumer, +withSchemaId}) {
    const std::string joined =
        fmt::format("{0}{1}{0}{2}", "\xEF\xBB\xBF", line(0, 1, 10, "a"), line(0, 2, 20, "b"));
    EXPECT_THAT(idsOf(Reading().run(joined)), ElementsAre("a", "b"));
  }
}

TEST(Dumps, AnOffsetIsReadOnce) {
  Reading reading;
  const std::string first = kcat(0, 1, 1, "a") + kcat(0, 2, 2, "b") + "{\"topic\":\"cut\n";
  EXPECT_THAT(idsOf(reading.run(first, 1)), ElementsAre("a"));
  EXPECT_THAT(idsOf(reading.run(first)), ElementsAre("b", ""));
  EXPECT_THAT(reading.run(first), IsEmpty());
  EXPECT_THAT(idsOf(reading.run(rpk(0, 2, 2, "b") + rpk(0, 3, 3, "c"))), ElementsAre("c"));
  EXPECT_THAT(reading.notices.back(), HasSubstr("1 record of orders had an offset that was read"));
}

TEST(Dumps, OffsetsInAnyOrderAreAllRead) {
  constexpr int kCount = 3000;
  std::string dump;
  std::vector<std::string> ids;
  for (int at = 0; at < kCount; ++at) {
    const int offset = at * 7 % kCount;
    dump += kcat(0, offset, offset, std::to_string(offset));
    ids.push_back(std::to_string(at));
  }
  EXPECT_EQ(idsOf(Reading().run(dump)), ids);
}

TEST(Dumps, APayloadThatIsNoEventSaysWhatItIs) {
  const std::string prefix = R"("\u0000\u0000\u0000\u0001)"
                             "\xC8"s;
  const std::vector<Seen> records =
      Reading().run(kcatLine(0, 0, 0, prefix + asJsonString(payloadOf("a")).substr(1)) +
                    kcatLine(0, 1, 0, payloadOf("b")) + kcatLine(0, 2, 0, "null") +
                    kcatLine(0, 3, 0, prefix + "\\u0002a\""));
  EXPECT_THAT(idsOf(records), ElementsAre("a", "b", "", ""));
  EXPECT_THAT(records[2].cause, HasSubstr("tombstone"));
  EXPECT_THAT(records[3].cause, HasSubstr("Avro or Protobuf"));
  EXPECT_EQ(records[3].bytes,
            "\0\0\0\x01\xC8\x02"
            "a"s);
}

TEST(Dumps, WithoutOffsetsTheTimestampIsStillTheArrival) {
  const auto line = [](int seconds, std::string_view id) {
    return fmt::format("LogAppendTime:{}\t{}\n", stamp(seconds), payloadOf(id));
  };
  EXPECT_THAT(arrivalsOf(Reading().run(line(9, "a") + line(4, "b"))), ElementsAre(4, 9));
  EXPECT_THAT(idsOf(Reading().run("null\t" + order("a", 0) + "k\t" + order("b", 0))),
              ElementsAre("a", "b"));
}

TEST(Dumps, TheOffsetsOfTwoTopicsAreNotMixedUp) {
  std::string other = kcat(0, 1, 2, "b");
  other.replace(other.find("orders"), 6, "clicks");
  EXPECT_THAT(idsOf(Reading().run(kcat(0, 1, 1, "a") + other)), ElementsAre("a", "b"));
}

TEST(Dumps, ARecordThatNotesItsOwnOffsetIsNoEnvelope) {
  const std::string own = R"({"topic":"t","partition":1,"offset":2,"value":"{}",)";
  EXPECT_THAT(idsOf(Reading().run(own + order("a", 0).substr(1))), ElementsAre("a"));
}

TEST(Dumps, AStoresRecordingKeepsItsOrderArrivalsAndEnds) {
  const auto line = [](int seconds, std::string_view id) {
    return fmt::format(R"({{"arrival":{},"line":7,"payload":{}}})"
                       "\n",
                       stamp(seconds), asJsonString(order(id, 0, 500)));
  };
  const std::string journal =
      "{\"tidemark_journal\":1}\n{\"source\":\"a.jsonl\",\"dialect\":\"AA==\"}\n" + line(9, "a") +
      line(4, "b") + "{\"end_of_input\":true}\n" + line(12, "c");
  Reading reading;
  EXPECT_THAT(reading.run(journal, 1), ElementsAre(Field(&Seen::line, 7)));
  reading.inputEnds.clear();
  EXPECT_THAT(arrivalsOf(reading.run(journal)), ElementsAre(4, 12));
  EXPECT_THAT(reading.inputEnds, ElementsAre(1));
  EXPECT_THAT(reading.run(journal), IsEmpty());
}

}  // namespace
}  // namespace tidemark::test
