#include <fmt/core.h>

#include "engine/domain/key.h"
#include "tests/support/input/reading.h"
#include "tests/support/property.h"

namespace tidemark::test {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;

constexpr const char* kRows = "a,1,acme,eu,1\nb,2,acme,eu,1\n";

TEST(Tables, WhatSurroundsTheRowsIsNoRecord) {
  const std::string table = kHeader + std::string(kRows);
  for (const std::string& saved :
       {"Orders; March\n\n" + table, "Orders,,,,\n,,,,\n" + table + ",,,,\n\"\",\"\",,,\n",
        "Exported by,Alice\nRegion,all\n\n" + table, "what,,where,,\n" + table,
        "sep=;\n" + replaced(table, ',', ";"), replaced(table, '\n', ",\n"),
        kHeader + replaced(kRows, '\n', ",\n"), replaced(kHeader, '\n', ",\n") + kRows,
        kHeader + "--,--,--,--,--\n"s + kRows,
        "Orders\n"s + kHeader + "a,1,acme,eu,1\n\xEF\xBB\xBFOrders\n" +
            "\"Event ID\",Event Time,Tenant,Region,Amount\nb,2,acme,eu,1\n"}) {
    const std::vector<Seen> records = Reading().run(saved);
    EXPECT_THAT(idsOf(records), ElementsAre("a", "b")) << saved;
    EXPECT_THAT(records, testing::Each(Field(&Seen::cause, ""))) << saved;
  }
}

TEST(Tables, LinesAboveTheHeaderAreMentioned) {
  Reading reading;
  EXPECT_THAT(reading.run("Orders\n\n"s + kHeader + kRows), ElementsAre(onLine(4), onLine(5)));
  EXPECT_THAT(reading.notices, ElementsAre(HasSubstr("header on line 3")));
}

TEST(Tables, AHeaderInAnotherOrderIsNotReadOver) {
  EXPECT_THAT(Reading().refusal(kHeader + std::string(kRows) +
                                "event_id,event_time,region,tenant,amount\n"),
              HasSubstr("Line 4 of orders is a header with other columns"));
}

TEST(Tables, BytesThatAreNotUtf8AreWindows1252UnlessTheFileIsUtf8) {
  EXPECT_THAT(Reading().run(kHeader + "a,1,M\xFCller \x80,eu,1\n"s),
              ElementsAre(Field(&Seen::key, "Müller € / eu")));
  const std::vector<Seen> damaged = Reading().run(kHeader + "a,1,Müller,Köln,1\nb,1,M\xFC,eu,1\n"s);
  EXPECT_THAT(damaged, ElementsAre(onLine(2), onLine(3, R"(field "tenant" is not UTF-8 text)")));
  EXPECT_EQ(damaged[1].bytes, "b,1,M\xFC,eu,1");
}

TEST(Tables, TooManyColumnsAreRefused) {
  std::string header;
  for (int column = 0; column <= 100'000; ++column) header += "c,";
  EXPECT_THAT(Reading().refusal(header + "\n"), HasSubstr("100,000 columns"));
}

TEST(Tables, AnyTextSurvivesBeingQuoted) {
  const auto anyText = rc::gen::container<std::string>(rc::gen::elementOf(",;|\t\"\n {a1"s));
  checkProperty(60, [&] {
    const std::string separator(1, ",;\t|"[anyIn(0, 4)]);
    std::string table = replaced(kHeader, ',', separator);
    std::vector<std::string> keys;
    for (const std::string& text : *rc::gen::container<std::vector<std::string>>(5, anyText)) {
      table += fmt::format("a{0}2026-03-02{0}\"{1}\"{0}eu{0}1\r\n", separator,
                           replaced(text, '"', "\"\""));
      keys.push_back(describeKey(makeKey({text, "eu"})));
    }
    std::vector<std::string> read;
    for (const Seen& seen : Reading().run(table)) read.push_back(seen.key);
    RC_ASSERT(read == keys);
  });
}

}  // namespace
}  // namespace tidemark::test
