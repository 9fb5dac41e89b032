#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/cli/program.h"

namespace tidemark::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsSupersetOf;
using testing::Pair;

class Shop : public ProgramTest {
 protected:
  static std::string event(std::string_view id, std::string_view time, std::string_view members) {
    return fmt::format(
        R"({{"event_id":"{}","event_time":"2026-03-{}:00Z","tenant":"a","region":"r",{}}})"
        "\n",
        id, time, members);
  }
  static Words runOf(const std::string& file, const Words& settings) {
    Words words{"run", file, "--set", "recompute.every=off"};
    for (const std::string& setting : settings) words.insert(words.end(), {"--set", setting});
    return words;
  }
  void run(const std::string& lines, const Words& settings) {
    succeed(runOf(folder.write("in.jsonl", lines), settings));
  }
  // Runs what `init` makes of the file, and returns that.
  std::string runAsGuessed(const std::string& name, const std::string& content) {
    const std::string pipeline = succeed({"init", folder.write(name, content)}).out;
    succeed({"run", "--config", folder.write("guessed.toml", pipeline)});
    return pipeline;
  }
  const Words total{"results", "--every", "all", "--group-by", ""};
};

TEST_F(Shop, TheExampleTotalsEachCurrencyAndVerifies) {
  succeed({"run", TIDEMARK_EXAMPLES "/shop.toml"});
  EXPECT_THAT(column("key.currency", total), ElementsAre("EUR", "USD"));
  EXPECT_NE(rows({"status"}).at(0).at("filtered"), "0");
  succeed({"verify"});
}

TEST_F(Shop, InitFiltersViewsDividesCentsAndKeepsCurrenciesApart) {
  std::string lines = event("r", "02T10:00", R"("type":"paid","currency":"USD","total_cents":199)");
  for (int at = 0; at < 60; ++at) {
    lines += at % 20 == 0 ? event(std::to_string(at), "02T10:01",
                                  R"("type":"paid","currency":"EUR","total_cents":1050)")
                          : R"({"event_time":"2026-03-02T10:01:00Z","type":"view"})"
                            "\n";
  }
  EXPECT_THAT(runAsGuessed("in.jsonl", lines),
              testing::AllOf(HasSubstr(R"(# Records whose "type" is "view" have no "total_cents")"),
                             HasSubstr(R"(# "total_cents" is in hundredths)")));
  EXPECT_THAT(column("sum", total), ElementsAre("31.50", "1.99"));
  EXPECT_THAT(rows({"status"}).at(0),
              IsSupersetOf({Pair("filtered", "57"), Pair("quarantined", "0")}));
}

TEST_F(Shop, InitJoinsADateAndATimeOfDay) {
  runAsGuessed("till.csv",
               "Receipt,Ship Time,Order Date,Order Time,Total\n1,08:00,13/03/2026,9:15 "
               "PM,2\n2,08:00,13/03/2026,11:40 PM,3\n");
  EXPECT_THAT(column("window_start", {"results", "--every", "hour"}),
              ElementsAre("2026-03-13T21:00:00.000Z", "2026-03-13T23:00:00.000Z"));
}

TEST_F(Shop, AFaultInAnExpressionCostsOnlyItsRecordAndIsNamed) {
  run(event("a", "02T10:00", R"("sum":9,"parts":2)") +
          event("b", "02T10:00", R"("sum":9,"parts":0)"),
      {"computed.amount=sum / parts"});
  EXPECT_THAT(column("sum", total), ElementsAre("4.50"));
  EXPECT_THAT(column("detail", {"quarantine", "list"}),
              ElementsAre(testing::AllOf(HasSubstr("amount"), HasSubstr("zero"))));
}

TEST_F(Shop, AStoreRefusesOtherMeasuresAndACircleIsRefused) {
  const std::string file = folder.write("in.jsonl", event("a", "02T10:00", R"("amount":1)"));
  EXPECT_THAT(attempt(runOf(file, {"computed.a=b", "computed.b=a"})).err, HasSubstr("circle"));
  succeed(runOf(file, {"measures.most=max(amount)"}));
  const Outcome refused = attempt(runOf(file, {"measures.most=min(amount)"}));
  EXPECT_NE(refused.status, 0);
  EXPECT_THAT(refused.err, HasSubstr("measures.most"));
}

TEST_F(Shop, RollUpsFollowTheZoneAndCountEachValueOnce) {
  run(event("a", "02T22:30", R"("amount":1,"user":"x")") +
          event("b", "02T23:30", R"("amount":2,"user":"x")") +
          event("c", "03T01:00", R"("amount":6,"user":"x")") +
          event("d", "03T02:00", R"("amount":1,"user":"y")"),
      {"measures.users=count(distinct user)", "measures.mean=avg(amount)"});
  EXPECT_THAT(column("sum", {"results", "--every", "day"}), ElementsAre("3.00", "7.00"));
  EXPECT_THAT(rows({"results", "--every", "day", "--zone", "Europe/Paris"}).at(1),
              IsSupersetOf({Pair("window_start", "2026-03-02T23:00:00.000Z"), Pair("sum", "9.00"),
                            Pair("measures.users", "2"), Pair("measures.mean", "3.00")}));
}

TEST_F(Shop, TwoCurrenciesStopANewStoreAndALaterOneIsQuarantined) {
  const std::string euros = event("a", "02T10:00", R"("amount":1,"currency":"EUR")");
  const std::string dollars = event("b", "02T10:01", R"("amount":2,"currency":"USD")");
  const Outcome stopped = attempt(runOf(folder.write("both.jsonl", euros + dollars), {}));
  EXPECT_EQ(stopped.status, 2);
  EXPECT_THAT(stopped.err, HasSubstr("fields.currency"));
  run(euros, {});
  succeed(runOf(folder.write("more.jsonl",
                             dollars + event("c", "02T11:00", R"("amount":4,"currency":"eur")")),
                {}));
  EXPECT_THAT(column("sum", total), ElementsAre("5.00"));
  EXPECT_THAT(column("event_id", {"quarantine", "list"}), ElementsAre("b"));
}

TEST_F(Shop, WhatSpansUnitsHasASumForEach) {
  run(event("now", "02T12:00", R"("amount":1,"currency":"EUR")") +
          event("a", "02T10:00", R"("amount":5,"currency":"EUR")") +
          event("b", "02T10:00", R"("amount":700,"currency":"JPY")"),
      {R"(fields.keys=["currency"])"});
  EXPECT_THAT(rows({"quarantine", "summary"}).at(0),
              IsSupersetOf({Pair("sums.EUR", "5.00"), Pair("sums.JPY", "700.00")}));
  for (const Words& words : {Words{"status"},
                             {"quarantine", "summary"},
                             {"quarantine", "approve", "--all", "--dry-run"},
                             {"reconcile"}})
    EXPECT_THAT(attempt(words).out,
                testing::AllOf(HasSubstr("700.00 JPY"), testing::Not(HasSubstr("705")),
                               testing::Not(HasSubstr("706"))))
        << words[0];
}

}  // namespace
}  // namespace tidemark::test
