#include <fmt/core.h>

#include "tests/support/input/reading.h"

namespace tidemark::test {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;

std::string row(std::string_view id, std::string_view tenant = "acme") {
  return fmt::format("{},2026-03-02T10:00:00Z,{},eu,1\n", id, tenant);
}

auto invalidBecause(const std::string& words) {
  return Field(&Seen::cause, HasSubstr(words));
}

TEST(StrayQuotes, CostOneRowEachAndNeverThoseBetweenThem) {
  EXPECT_THAT(idsOf(Reading().run(kHeader + row("a") + row("b", "\"big") + row("c") + row("d") +
                                  row("e", "12\"") + row("f"))),
              ElementsAre("a", "", "c", "d", "e", "f"));
}

TEST(StrayQuotes, AreNotMistakenForACellOfSeveralLines) {
  EXPECT_THAT(Reading().run(kHeader + row("a", "\"two\nlines\"") + row("b")),
              ElementsAre(onLine(2), onLine(4)));
}

TEST(StrayQuotes, ABackslashEscapesWhereTheFileDoesSo) {
  EXPECT_EQ(Reading().run(kHeader + row("a", R"("the \"best\", ltd")") + row("b")).at(0).key,
            Reading().run(kHeader + row("a", R"("the ""best"", ltd")")).at(0).key);
  EXPECT_THAT(Reading().run(kHeader + row("a", R"("C:\")") + row("b")),
              ElementsAre(onLine(2), onLine(3)));
}

TEST(MissingValues, AreNoIdsUnlessQuoted) {
  EXPECT_THAT(Reading().run(kHeader + row("a") + row("\\N") + row("NULL") + row("\"NULL\"") +
                            row("b", "NULL")),
              ElementsAre(onLine(2), invalidBecause("event_id"), invalidBecause("event_id"),
                          onLine(5), onLine(6)));
}

TEST(MissingValues, AnIdThatASpreadsheetRoundedIsInvalid) {
  EXPECT_THAT(Reading().run(kHeader + row("1.23457E+15") + row("12e45")),
              ElementsAre(invalidBecause("fields.id"), onLine(3)));
}

TEST(MissingValues, NulBytesBetweenRecordsBelongToNone) {
  const std::string hole(4096, '\0');
  EXPECT_THAT(idsOf(Reading().run(order("a", 0) + hole + order("b", 1) + hole)),
              ElementsAre("a", "b"));
  EXPECT_THAT(idsOf(Reading().run(kHeader + row("a") + hole + row("b"))), ElementsAre("a", "b"));
}

TEST(MissingValues, AFirstRowOfDataIsNoHeader) {
  EXPECT_THAT(Reading().refusal(row("a") + row("b")), HasSubstr("has no header"));
}

TEST(MissingValues, ADocumentWithoutItsListIsInvalid) {
  const std::string page = R"({"rows":[)" + replaced(order("a", 0), '\n', "") + "]}\n";
  EXPECT_THAT(Reading({"source.records=rows"})
                  .run(page + R"({"error":"rate limit"})"
                              "\n"),
              ElementsAre(onLine(1), invalidBecause("no list")));
}

TEST(MissingValues, AVeryLongPartitionNameIsInvalid) {
  const auto from = [](std::size_t length) {
    return order("a", 0).insert(1, fmt::format(R"("partition":"{}",)", std::string(length, 'p')));
  };
  EXPECT_THAT(Reading().run(from(256) + from(257)),
              ElementsAre(onLine(1), invalidBecause("256 bytes")));
}

}  // namespace
}  // namespace tidemark::test
