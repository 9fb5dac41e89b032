#include <fmt/core.h>
#include <gmock/gmock.h>

#include <csignal>

#include "tests/cli/program.h"

namespace tidemark::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

class SeveralFiles : public ProgramTest {
 protected:
  static std::string orders(int first, int limit) {
    std::string lines;
    for (int at = first; at < limit; ++at)
      lines += orderLine(std::to_string(at), "10:00", "10:00", "1");
    return lines;
  }
  [[nodiscard]] std::string refusal(const Words& words) const {
    const std::int64_t before = recordsRead();
    const Outcome outcome = attempt(words);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_EQ(recordsRead(), before);
    return outcome.err;
  }
};

TEST_F(SeveralFiles, OneThatWasInterruptedIsFinishedBeforeAnother) {
  folder.write("monday.jsonl", orders(0, 2) + orderLine("evening", "20:00", "20:00", "1"));
  folder.write("tuesday.jsonl", orders(10, 12));
  Process run(folder, {"run", "monday.jsonl", "--keep-open", "--speed", "1"});
  waitUntilRead(2);
  run.signal(SIGINT);
  run.wait();
  EXPECT_THAT(refusal({"run", "tuesday.jsonl"}),
              AllOf(HasSubstr("1 record of monday.jsonl"), HasSubstr("--abandon-unread")));
  succeed({"run", "monday.jsonl", "--keep-open"});
  succeed({"run", "tuesday.jsonl"});
  EXPECT_EQ(recordsRead(), 5);
}

TEST_F(SeveralFiles, GivingUpWhatIsUnreadIsAuditedOnce) {
  folder.write("monday.jsonl", orders(0, 2) + R"({"event_id":)");
  folder.write("tuesday.jsonl", orders(10, 12));
  succeed({"run", "monday.jsonl", "--keep-open"});
  EXPECT_THAT(refusal({"run", "tuesday.jsonl"}), HasSubstr("last line of monday.jsonl"));
  succeed({"run", "tuesday.jsonl", "--keep-open", "--abandon-unread"});
  succeed({"run", "tuesday.jsonl"});
  EXPECT_THAT(column("summary", {"audit"}), ElementsAre(HasSubstr("monday.jsonl")));
}

TEST_F(SeveralFiles, ALastLineThatGrewAfterItWasCountedStopsTheRun) {
  const std::string cut =
      "event_id,event_time,tenant,region,amount\na,2026-03-02T10:00Z,acme,eu,12";
  folder.write("orders.csv", cut);
  succeed({"run", "orders.csv"});
  folder.write("orders.csv", cut + "50\n");
  EXPECT_THAT(refusal({"run", "orders.csv"}), HasSubstr("has grown"));
}

TEST_F(SeveralFiles, AnOverlappingExportWithoutIdsIsNotCountedTwice) {
  folder.write("first.jsonl", orders(0, 10));
  folder.write("second.jsonl", orders(2, 12));
  succeed({"run", "first.jsonl", "--keep-open", "--set", "fields.id="});
  EXPECT_THAT(refusal({"run", "second.jsonl"}),
              AllOf(HasSubstr("first.jsonl"), HasSubstr("fields.id"), HasSubstr("--count-again")));
  succeed({"run", "second.jsonl", "--count-again"});
  EXPECT_EQ(recordsRead(), 20);
}

TEST_F(SeveralFiles, ADeletedLockFileLetsNoSecondEngineIn) {
  folder.write("orders.jsonl", orders(5, 6));
  const Process run(folder, {"run", "-"});
  run.feed(orders(0, 2));
  waitUntilRead(2);
  remove(folder.path("tidemark.db-lock"));
  EXPECT_THAT(refusal({"run", "orders.jsonl"}), HasSubstr("tidemark.db"));
}

TEST_F(SeveralFiles, AHangUpSavesLikeATermination) {
  Process run(folder, {"run", "-"});
  run.feed(orders(0, 2));
  waitUntilRead(2);
  run.signal(SIGHUP);
  EXPECT_EQ(run.wait(true).status, 0);
  EXPECT_THAT(column("engine.state", {"status"}), ElementsAre("stopped"));
}

TEST_F(SeveralFiles, InitAndRunAgreeOnASmallFileThatBeginsWithItsNewestRow) {
  std::string table = "id,time,amount\nnewest,2026-03-02T23:00Z,1.5\n";
  for (int hour = 10; hour < 18; ++hour)
    table += fmt::format("o{0},2026-03-02T{0}:00Z,1.5\n", hour);
  folder.write("sales.csv", table);
  folder.write("sales.toml", succeed({"init", "sales.csv"}).out);
  succeed({"run", "sales.csv", "--config", "sales.toml"});
  EXPECT_EQ(recordsRead(), 9);
  EXPECT_THAT(rows({"quarantine", "list"}), testing::IsEmpty());
}

TEST_F(SeveralFiles, OutsideTotalsAreReadInEveryFormOfCsv) {
  folder.write("orders.jsonl", orderLine("a", "10:00", "10:00", "1234.5"));
  succeed({"run", "orders.jsonl"});
  std::string wide = "\xFF\xFE";
  for (const char letter : std::string("date\tsum\r\n2026-03-02\t1234.50\r\n"))
    wide += {letter, '\0'};
  const auto against = [&](const std::string& content) {
    folder.write("books.csv", content);
    return succeed({"reconcile", "--against", "books.csv", "--format", "json"}).out;
  };
  const std::string plain = against("date,sum\n2026-03-02,1234.50\n");
  EXPECT_THAT(plain, HasSubstr("1234.5"));
  for (const std::string& form : Words{"Sales in March\n\ndate,sum\n2026-03-02,1234.50\n",
                                       "sep=;\ndate;sum\n2026-03-02;1.234,50\n",
                                       "date,sum\r2026-03-02,\"1,234.50\"\r", wide}) {
    EXPECT_EQ(against(form), plain) << form;
  }
}

}  // namespace
}  // namespace tidemark::test
