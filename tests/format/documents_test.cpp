#include <fmt/core.h>

#include "tests/support/input/reading.h"

namespace tidemark::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::string compact(std::string_view id) {
  return R"({"items":[{"note":"}\"]{"}],)" + replaced(order(id, 0), '\n', "").substr(1);
}

std::string pretty(std::string_view id) {
  const std::string members =
      replaced(replaced(order(id, 0).substr(1), ',', ",\n    "), '}', "\n  }");
  return "  {\n    \"items\": [\n      {}\n    ],\n    " + members.substr(0, members.size() - 1);
}

TEST(Documents, EachArrangementOfObjectsGivesTheSameRecords) {
  for (const auto& object : {compact, pretty}) {
    for (const char* form :
         {"[{},{}]", "[\n{},\n{}\n]\n", "{}{}", "{}\n{}\n", "{},\n{},\n", "[{}]\n[{}]\n",
          "[[{}],[],[{}]]", "\xEF\xBB\xBF[\r\n{}\r\n,\r\n{},]"}) {
      Reading reading;
      const std::string saved = fmt::format(fmt::runtime(form), object("a"), object("b"));
      EXPECT_THAT(idsOf(reading.run(saved)), ElementsAre("a", "b")) << saved;
      EXPECT_THAT(reading.notices, IsEmpty()) << saved;
    }
  }
  EXPECT_THAT(Reading().run("[]"), IsEmpty());
}

TEST(Documents, AnItemThatIsCutAnywhereCostsOnlyItself) {
  for (const auto& object : {compact, pretty}) {
    const std::string whole = object("x");
    for (std::size_t size = 3; size < whole.size(); size += 2) {
      const std::string saved =
          fmt::format("[\n{},\n{},\n{},\n{},\n{}\n]", object("a"), object("b"),
                      whole.substr(0, size), object("c"), object("d"));
      EXPECT_THAT(idsOf(Reading().run(saved)), ElementsAre("a", "b", "", "c", "d")) << saved;
    }
  }
}

TEST(Documents, WhatIsNoObjectIsAnInvalidRecord) {
  const std::string notAnObject = "the record is not a JSON object";
  EXPECT_THAT(
      Reading().run("// orders\n[" + compact("a") + ",null,\n\"x,{\"," + compact("b") + "]"),
      ElementsAre(onLine(1, notAnObject), onLine(2), onLine(2, notAnObject), onLine(3, notAnObject),
                  onLine(3)));
}

TEST(Documents, AListThatIsNeverClosedIsReadOnlyIfMoreIsToCome) {
  const std::string cut = "[" + compact("a") + "," + compact("b") + ",";
  Reading reading;
  EXPECT_THAT(reading.refusal(cut), HasSubstr("is cut off"));
  reading.keepOpen = true;
  EXPECT_THAT(idsOf(reading.run(cut)), ElementsAre("a", "b"));
  reading.keepOpen = false;
  EXPECT_THAT(idsOf(reading.run(cut + compact("c") + "]")), ElementsAre("c"));
  EXPECT_THAT(idsOf(Reading().run("[" + compact("a") + "]\nsaved by hand\n")),
              ElementsAre("a", ""));
}

TEST(Documents, AnOversizeItemCostsOnlyItself) {
  const std::string huge =
      R"({"items":")" + std::string(kMaxRecordBytes, 'x') + R"(","a":{"items":1}})";
  EXPECT_THAT(Reading().run("[" + compact("a") + "," + huge + "," + compact("b") + "]"),
              ElementsAre(onLine(1), onLine(1, "the record is longer than 8 MiB"), onLine(1)));
}

std::string page(std::string_view first, std::string_view second) {
  return fmt::format(R"({{"rows":[{{}}],"meta":{{"data":{{"rows":[1]}}}},"data":{{"kind":"rows",)"
                     R"("rows" : [{},{}],"more":["]"]}},"next":null}})"
                     "\n",
                     compact(first), compact(second));
}

TEST(Documents, AWrappedListIsSuggestedAndThenRead) {
  EXPECT_THAT(Reading().refusal(page("a", "b")),
              testing::EndsWith("--set source.records=data.rows"));
  Reading reading({"source.records=data.rows"});
  EXPECT_THAT(idsOf(reading.run(page("a", "b") + page("c", "d"))), ElementsAre("a", "b", "c", "d"));
  EXPECT_THAT(reading.notices, IsEmpty());
  EXPECT_THAT(Reading({"source.records=data.row"}).refusal(page("a", "b")),
              HasSubstr(R"(no list under "data.row")"));
}

TEST(Documents, TheSuggestedPathGoesThroughAKeyWithADot) {
  const std::string document = R"({"v1.0":{"rows":[)" + compact("a") + "]}}";
  EXPECT_THAT(Reading().refusal(document), testing::EndsWith("--set source.records=v1_0.rows"));
  EXPECT_THAT(idsOf(Reading({"source.records=v1_0.rows"}).run(document)), ElementsAre("a"));
}

TEST(Documents, AWrappedListIsResumedInsideAndAfter) {
  Reading reading({"source.records=data.rows"});
  const std::string two = page("a", "b") + page("c", "d");
  EXPECT_THAT(idsOf(reading.run(two, 1)), ElementsAre("a"));
  EXPECT_THAT(idsOf(reading.run(two + page("e", "f"))), ElementsAre("b", "c", "d", "e", "f"));
}

}  // namespace
}  // namespace tidemark::test
